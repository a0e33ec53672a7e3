import type { Point } from "../plot/picture.js";
import { cutsOf } from "./agglomerate.js";
import { labeller } from "./labels.js";
import { GRANULARITY, type MapRequest, type MeaningMap } from "./meaning-map.js";
import { tsne } from "./tsne.js";

const PREVIEW_MS = 800;
/** A map this small settles before a preview could be read. */
const NO_PREVIEW_BELOW = 400;

function mapOut({ items, vectors }: MapRequest): void {
  const nameOf = labeller(items);
  function send(places: Point[], isSettled: boolean): void {
    const cuts = cutsOf(places, GRANULARITY.max);
    const named = new Map([...new Set(cuts.flat())].map((one) => [one, nameOf(one.members)]));
    const clusters = cuts.map((cut) => cut.map((one) => ({ members: one.members, label: named.get(one) as string })));
    postMessage({ places, cuts: clusters, isSettled } satisfies MeaningMap);
  }
  let nextPreviewAt = items.length < NO_PREVIEW_BELOW ? Infinity : 0;
  let read = (): Point[] => [];
  for (read of tsne(vectors)) {
    if (performance.now() < nextPreviewAt) continue;
    send(read(), false);
    nextPreviewAt = performance.now() + PREVIEW_MS;
  }
  send(read(), true);
}

addEventListener("message", ({ data }: MessageEvent<MapRequest>) => mapOut(data));
