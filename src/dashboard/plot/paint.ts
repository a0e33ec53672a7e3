import { type Frame, GREY, type Label, type Picture } from "./picture.js";

const LABEL = { charWidth: 6.4, padding: 28, height: 24, maxWidth: 220 };

export function paint(canvas: HTMLCanvasElement, { width, height }: Frame, { lines, dots }: Picture): void {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.strokeStyle = GREY;
  for (const { points, opacity } of lines) {
    pen.globalAlpha = opacity;
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    pen.stroke();
  }
  pen.lineWidth = 1.25;
  for (const { at, radius, colour, opacity, isHollow } of dots) {
    pen.globalAlpha = opacity;
    pen.fillStyle = pen.strokeStyle = colour;
    pen.beginPath();
    pen.arc(...at, isHollow ? radius * 0.8 : radius, 0, 2 * Math.PI);
    if (isHollow) pen.stroke();
    else pen.fill();
  }
}

export function halfWidthOf({ text }: Label): number {
  return Math.min(LABEL.maxWidth, text.length * LABEL.charWidth + LABEL.padding) / 2;
}

function overlap(a: Label, b: Label): boolean {
  return Math.abs(a.at[0] - b.at[0]) < halfWidthOf(a) + halfWidthOf(b) && Math.abs(a.at[1] - b.at[1]) < LABEL.height;
}

/** Moves each label inside the frame and off the others, and drops those for which there is no room. */
export function placeLabels(labels: readonly Label[], { width, height }: Frame): Label[] {
  const placed: Label[] = [];
  for (const label of labels.filter(({ at: [x, y] }) => x > 0 && x < width && y > -LABEL.height && y < height)) {
    const half = halfWidthOf(label);
    const x = Math.min(width - half, Math.max(half, label.at[0]));
    const y = Math.max(LABEL.height * 0.75, label.at[1]);
    const free = [y, y + LABEL.height, y + 2 * LABEL.height]
      .map((tried): Label => ({ ...label, at: [x, tried] }))
      .find((tried) => !placed.some((other) => overlap(tried, other)));
    if (free) placed.push(free);
  }
  return placed;
}
