import { useEffect, useState } from "preact/hooks";
import type { Item } from "../../domain/item.js";
import type { Atlas } from "../state/results.js";
import type { Load } from "../state/use-load.js";
import type { MapRequest, MeaningMap } from "./meaning-map.js";

export interface MappedEntries extends MeaningMap {
  atlas: Atlas;
  /** The entries that are placed. */
  items: Item[];
  /** The entries with no vector. */
  others: Item[];
}

/** Places and clusters an atlas in a worker, which is stopped when the view is left. */
export function useMeaningMap({ data: atlas, error }: Load<Atlas>): Load<MappedEntries> {
  const [load, setLoad] = useState<Load<MappedEntries>>({ isLoading: true });
  useEffect(() => {
    if (!atlas) return;
    const placed = atlas.points.filter(({ vector }) => vector);
    const others = atlas.points.filter(({ vector }) => !vector).map(({ item }) => item);
    const items = placed.map(({ item }) => item);
    const worker = new Worker(new URL("./map-worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<MeaningMap>) =>
      setLoad({ data: { ...data, atlas, items, others }, isLoading: !data.isSettled });
    worker.onerror = () => setLoad({ error: new Error("The layout stopped. Reload the page."), isLoading: false });
    worker.postMessage({ items, vectors: placed.map(({ vector = [] }) => vector) } satisfies MapRequest);
    return () => worker.terminate();
  }, [atlas]);
  return error ? { error, isLoading: false } : load;
}
