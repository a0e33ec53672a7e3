import type { Item } from "../../domain/item.js";
import type { Point } from "../plot/picture.js";

export const GRANULARITY = { min: 2, max: 30, usual: 10 };

export interface MapRequest {
  items: Item[];
  vectors: number[][];
}

export interface Cluster {
  label: string;
  /** Places in `items`. */
  members: number[];
}

/** What the worker sends, several times, as the map settles. */
export interface MeaningMap {
  places: Point[];
  /** The clusters at each granularity, from one up. */
  cuts: Cluster[][];
  isSettled: boolean;
}
