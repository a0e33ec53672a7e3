import type { Item } from "../../domain/item.js";

export type Point = [x: number, y: number];

/** How far the viewer has dragged, in pixels, and zoomed. Each drawing decides what a drag means. */
export interface Camera {
  x: number;
  y: number;
  zoom: number;
}

export interface Frame {
  width: number;
  height: number;
  camera: Camera;
}

export interface Dot {
  item: Item;
  at: Point;
  radius: number;
  colour: string;
  opacity: number;
  isHollow?: boolean;
}

export interface Line {
  points: Point[];
  opacity: number;
}

export interface Label {
  text: string;
  at: Point;
  colour: string;
}

/** In pixels. Lines lie under dots, later dots over earlier ones, and earlier labels push later ones out. */
export interface Picture {
  lines: Line[];
  dots: Dot[];
  labels: Label[];
}

export const GREY = "oklch(0.64 0.01 270)";
/** For what lies outside the chosen cluster or scene. */
export const DIMMED = 0.14;

const GOLDEN_ANGLE_DEGREES = 137.508;
const LIGHTNESS = [0.62, 0.72, 0.55];

/** Neighbouring numbers get distant hues, at a lightness that shows on both themes. */
export function colourOf(index: number): string {
  return `oklch(${LIGHTNESS[index % LIGHTNESS.length]} 0.155 ${(272 + index * GOLDEN_ANGLE_DEGREES) % 360})`;
}

/** Dots shrink as they crowd. */
export function radiusFor(count: number, { width, height, camera }: Frame): number {
  return Math.min(5.5, Math.max(2.2, 0.1 * Math.sqrt((width * height) / count))) * camera.zoom ** 0.35;
}

export function meanOf(points: readonly Point[]): Point {
  const [x, y] = points.reduce((sum, point) => [sum[0] + point[0], sum[1] + point[1]], [0, 0]);
  return [x / points.length, y / points.length];
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
