import type { DateRange, ItemKind } from "../domain/records.js";

/** How a query was read. */
export interface Reading {
  /** The stems that were looked up. */
  terms: string[];
  /** The speakers that it asks about. */
  speakers: string[];
  dates: DateRange[];
  /** Whether it asks for an overview, which lets summaries in. */
  broad: boolean;
}

export interface TracedItem {
  id: string;
  kind: ItemKind;
  score: number;
  /** What each signal gave. They add up to `score`. */
  signals: Record<string, number>;
  /** Why it is in, or why it is out. */
  reason: string;
}

export interface Trace {
  question: Reading;
  items: TracedItem[];
  /** The best candidates that were not returned. */
  leftOut: (TracedItem & { text: string })[];
}
