import type { ComponentChildren, VNode } from "preact";
import { IconButton } from "./icon.js";

export const ZOOM_STEP = 1.25;

export interface StageNotes {
  legend: ComponentChildren;
  /** Says what was sampled or left out. */
  caveat?: string;
}

interface Props extends StageNotes {
  /** Shown while the drawing has the keyboard. */
  keys: string;
  onZoom(factor: number): void;
  onReset(): void;
  children: ComponentChildren;
}

/** The frame around a drawing. */
export function Stage({ legend, caveat, keys, onZoom, onReset, children }: Props): VNode {
  return (
    <div class="card stage">
      {caveat && (
        <p class="caveat" role="note">
          {caveat}
        </p>
      )}
      <div class="drawing">
        {children}
        <p class="keys">{keys}</p>
      </div>
      <footer>
        <div class="legend">{legend}</div>
        <IconButton name="minus" label="Zoom out" onClick={() => onZoom(1 / ZOOM_STEP)} />
        <IconButton name="plus" label="Zoom in" onClick={() => onZoom(ZOOM_STEP)} />
        <IconButton name="reset" label="Reset the view" onClick={onReset} />
      </footer>
    </div>
  );
}
