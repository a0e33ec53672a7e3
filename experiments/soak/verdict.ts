import { type Item, type Memory, openMemory } from "eventmem";
import { FakeClock, FakeEmbedder, FakeLlm } from "eventmem/testing";

const HOUR_MS = 3_600_000;

export interface Verdict {
  turns: number;
  windows: number;
  /** How much the killed processes had done by themselves. */
  eventsDuringKills: number;
  summariesDuringKills: number;
  /** Each of these must be 0. */
  faults: Record<string, number>;
}

function tally(keys: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

function notOnce(wanted: Iterable<string>, found: string[]): number {
  const counts = tally(found);
  return [...wanted].filter((key) => counts.get(key) !== 1).length;
}

async function itemsOf(memory: Memory, kind: Item["kind"]): Promise<(Item & { userId: string })[]> {
  const { results: users } = await memory.users();
  const lists = users.map(async (userId) =>
    (await memory.list({ userId, kind, limit: 100_000 })).results.map((item) => ({ ...item, userId })),
  );
  return (await Promise.all(lists)).flat();
}

function windowOf(userId: string, time = ""): string {
  return `${userId} ${Math.floor(Date.parse(time) / HOUR_MS)}`;
}

/** Lets one healthy worker finish what is queued, and compares the store with what was acknowledged. */
export async function judge(store: string, acknowledged: Set<number>): Promise<Verdict> {
  const clock = new FakeClock("2100-01-01");
  const embedder = new FakeEmbedder({ dimensions: 16 });
  const memory = await openMemory({ store, clock, embedder, llm: new FakeLlm(), worker: false });
  const before = await memory.status();
  const { pending } = await memory.work({ maxMs: HOUR_MS });
  const turns = await itemsOf(memory, "turn");
  const texts = tally(turns.map(({ text }) => text));
  const turnIds = turns.flatMap(({ userId, sources }) => sources.map(({ turnId }) => userId + turnId));
  const citedBy = async (kind: Item["kind"]): Promise<string[]> =>
    (await itemsOf(memory, kind)).flatMap(({ userId, sources }) => sources.map(({ turnId }) => userId + turnId));
  const windows = new Set(turns.map(({ userId, saidAt }) => windowOf(userId, saidAt)));
  const summarised = (await itemsOf(memory, "summary")).map(({ userId, span }) => windowOf(userId, span?.from));
  const faults = {
    lost: [...acknowledged].filter((turn) => !texts.has(`I counted ${turn} sheep.`)).length,
    doubled: turns.length - texts.size,
    notInOneEvent: notOnce(turnIds, await citedBy("event")),
    notInOneEntry: notOnce(turnIds, await citedBy("fact")),
    windowsNotSummarisedOnce: notOnce(windows, summarised),
    outdatedSummaries: (await memory.summarize()).summaries.length,
    pending,
    failedChecks: (await memory.doctor()).checks.filter(({ status }) => status !== "ok").length,
  };
  await memory.close();
  const duringKills = { eventsDuringKills: before.events, summariesDuringKills: before.summaries };
  return { turns: turns.length, windows: windows.size, ...duringKills, faults };
}
