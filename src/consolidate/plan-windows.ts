import { isDeepStrictEqual } from "node:util";
import { hashOf } from "../domain/hash.js";
import { append } from "../domain/lists.js";
import { paced, pacedMap } from "../domain/pace.js";
import { byTime, type Entry, isEntry, type MemoryRecord } from "../domain/records.js";
import type { Outline } from "../user-index/outlines.js";
import type { Projection, UserView } from "../user-index/user-view.js";
import { eventOf, type Grid, hasOutlivedItsEvents, spanAt, type Window, windowKeyOf } from "./windows.js";

const WINDOW_MAX_TOKENS = 1500;
const CUT_BYTES = 700;

function splitAtTokenCap(entries: readonly Entry[]): Entry[][] {
  const parts: Entry[][] = [];
  let tokens = Number.POSITIVE_INFINITY;
  for (const entry of entries) {
    if (tokens + entry.tokens > WINDOW_MAX_TOKENS) {
      parts.push([]);
      tokens = 0;
    }
    parts.at(-1)?.push(entry);
    tokens += entry.tokens;
  }
  return parts;
}

function windowOf(view: UserView, grid: Grid, key: string, entries: readonly Entry[]): Window {
  const ids = entries.map(({ id }) => id);
  const docs = ids.map((id) => view.docOf(id) as number);
  return {
    id: hashOf("summary", [grid.timeWindow, grid.topK, grid.retrievalScope], ids),
    key,
    span: spanAt(entries[0]?.saidAt, grid),
    size: docs.length,
    get entries(): Entry[] {
      return docs.map((doc) => view.at(doc) as MemoryRecord).filter(isEntry);
    },
  };
}

/** The windows of one key, with the time of their first entry. */
interface Cut {
  /** How many entries had the key. While none is removed, the same number means the same entries. */
  count: number;
  saidAt?: number;
  seq: number;
  windows: Window[];
}

/** What the last plan has worked out, so that the next decodes only the entries of windows that have changed. */
interface Planned {
  grid: Grid;
  /** The ids of the events that an outlived summary covers. */
  settled: Set<string>;
  cuts: Map<string, Cut>;
}

class LastPlan implements Projection {
  planned: Planned | undefined;

  constructor(private readonly view: UserView) {}

  get bytes(): number {
    return CUT_BYTES * (this.planned?.cuts.size ?? 0);
  }

  add(record: MemoryRecord): void {
    if (record.kind === "summary" && hasOutlivedItsEvents(this.view, record)) this.planned = undefined;
  }

  remove(record: MemoryRecord): void {
    if (record.kind !== "summary" || hasOutlivedItsEvents(this.view, record)) this.planned = undefined;
  }
}

async function plannedSoFar(view: UserView, grid: Grid): Promise<Planned> {
  const last = view.project(LastPlan);
  if (last.planned && isDeepStrictEqual(last.planned.grid, { ...grid })) return last.planned;
  const { removals } = view;
  const planned: Planned = { grid: { ...grid }, settled: new Set(), cuts: new Map() };
  await paced(view.docsOfKind("summary"), (doc) => {
    const summary = view.at(doc);
    if (summary?.kind === "summary" && hasOutlivedItsEvents(view, summary))
      for (const id of summary.eventIds) planned.settled.add(id);
  });
  if (view.removals === removals) last.planned = planned;
  return planned;
}

function cut(view: UserView, { grid, settled }: Planned, key: string, docs: readonly number[]): Cut {
  const entries = docs
    .map((doc) => view.at(doc) as MemoryRecord)
    .filter(isEntry)
    .filter((entry) => eventOf(view, entry) && !settled.has(entry.eventId as string))
    .sort(byTime);
  const windows = splitAtTokenCap(entries).map((part) => windowOf(view, grid, key, part));
  return { count: docs.length, saidAt: entries[0]?.saidAt, seq: entries[0]?.seq ?? 0, windows };
}

/** Every window that has entries, in time order. */
export async function planWindows(view: UserView, grid: Grid): Promise<Window[]> {
  const planned = await plannedSoFar(view, grid);
  const byKey = new Map<string, number[]>();
  await paced(view.docsOfKind("fact", "relation"), (doc) => {
    const outline = view.table.outlineAt(doc) as Outline;
    append(byKey, windowKeyOf(outline.saidAt === undefined ? (view.at(doc) as Entry) : outline, grid), doc);
  });
  const cuts = await pacedMap(byKey, ([key, docs]) => {
    if (planned.cuts.get(key)?.count !== docs.length) planned.cuts.set(key, cut(view, planned, key, docs));
    return planned.cuts.get(key) as Cut;
  });
  return cuts.sort(byTime).flatMap(({ windows }) => windows);
}
