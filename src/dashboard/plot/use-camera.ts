import { useState } from "preact/hooks";
import { ZOOM_STEP } from "../parts/stage.js";
import type { Camera } from "./picture.js";

const START: Camera = { x: 0, y: 0, zoom: 1 };
const ZOOM = { min: 0.5, max: 12 };
const KEY_STEP = 40;

export interface CameraControls {
  camera: Camera;
  drag(dx: number, dy: number): void;
  zoomBy(factor: number): void;
  reset(): void;
  /** What each key does to it. */
  keys: Record<string, () => void>;
}

export function useCamera(): CameraControls {
  const [camera, setCamera] = useState(START);
  const drag = (dx: number, dy: number): void =>
    setCamera(({ x, y, zoom }) => ({ x: x + dx / zoom, y: y + dy / zoom, zoom }));
  const zoomBy = (factor: number): void =>
    setCamera((now) => ({ ...now, zoom: Math.min(ZOOM.max, Math.max(ZOOM.min, now.zoom * factor)) }));
  const reset = (): void => setCamera(START);
  const keys = {
    ArrowLeft: () => drag(KEY_STEP, 0),
    ArrowRight: () => drag(-KEY_STEP, 0),
    ArrowUp: () => drag(0, KEY_STEP),
    ArrowDown: () => drag(0, -KEY_STEP),
    "+": () => zoomBy(ZOOM_STEP),
    "=": () => zoomBy(ZOOM_STEP),
    "-": () => zoomBy(1 / ZOOM_STEP),
    "0": reset,
  };
  return { camera, drag, zoomBy, reset, keys };
}
