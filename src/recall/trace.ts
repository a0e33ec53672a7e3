import type { DateRange, ItemKind, Recallable } from "../domain/records.js";
import type { Found } from "./matching/find.js";
import type { Ranked, Ranking } from "./ranking/rank.js";
import type { Signal, Weights } from "./ranking/weights.js";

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

const LEFT_OUT_MAX = 20;
const LEFT_OUT_CHARS = 200;

function traced(weights: Weights, { record, signals, score }: Ranked, reason: string): TracedItem {
  const given = Object.entries(signals).map(([signal, value]) => [signal, value * weights[signal as Signal]] as const);
  const shown = given.filter(([, value]) => value !== 0).sort((a, b) => b[1] - a[1]);
  return { id: record.id, kind: record.kind, score, signals: Object.fromEntries(shown), reason };
}

/** `returned` holds the reason for each record that the caller gets, in the order of the result. */
export function traceOf(
  { question }: Found,
  { ranked, weights }: Ranking,
  returned: ReadonlyMap<Recallable, string>,
  whyLeftOut: (record: Recallable) => string,
): Trace {
  const byRecord = new Map(ranked.map((one) => [one.record, one]));
  const { terms, speakers, role, dates, broad } = question;
  return {
    question: { terms, speakers: role ? [role] : speakers, dates, broad },
    items: [...returned].map(([record, reason]) =>
      traced(weights, byRecord.get(record) ?? { record, signals: {}, score: 0 }, reason),
    ),
    leftOut: ranked
      .filter(({ record }) => !returned.has(record))
      .slice(0, LEFT_OUT_MAX)
      .map((one) => ({
        ...traced(weights, one, whyLeftOut(one.record)),
        text: one.record.text.slice(0, LEFT_OUT_CHARS).replace(/\p{Surrogate}$/u, ""),
      })),
  };
}
