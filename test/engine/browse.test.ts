import { expect, test } from "@jest/globals";
import { FakeLlm } from "../../src/testing/index.js";
import { listAll, open, sampleMessages } from "../support/memories.js";

const userId = "ana";
const idsOf = (items: { id: string }[]) => items.map(({ id }) => id);

async function sample() {
  const memory = await open();
  await memory.add(sampleMessages(), { userId });
  await memory.flush();
  await memory.summarize();
  return memory;
}

test("newest-first pages give every item once, in the reverse of time order", async () => {
  const memory = await sample();
  const seen = [];
  let cursor: string | undefined;
  do {
    const page = await memory.list({ userId, kind: "fact", order: "newest", limit: 17, cursor });
    seen.push(...page.results);
    cursor = page.cursor;
  } while (cursor);
  expect(seen).toEqual((await listAll(memory, "fact")).reverse());
  const { results } = await memory.timeline({ userId, order: "newest", limit: 1 });
  expect(results).toEqual((await listAll(memory, "event")).slice(-1));
});

test("linkedTo walks one step up or down the lineage, and ids picks items", async () => {
  const memory = await sample();
  const list = async (kind: any, options: object) => (await memory.list({ userId, kind, ...options })).results;
  const summary = (await listAll(memory, "summary")).findLast(({ seedEventIds }) => seedEventIds?.length)!;
  const events = await list("event", { linkedTo: [summary.id] });
  expect(idsOf(events)).toEqual(summary.eventIds);
  expect(idsOf(await list("event", { ids: summary.seedEventIds })).sort()).toEqual(summary.seedEventIds!.toSorted());

  const linkedTo = [events[0]!.id];
  expect(await list("summary", { linkedTo })).toEqual([summary]);
  expect((await list("turn", { linkedTo })).flatMap(({ sources }) => sources)).toEqual(events[0]!.sources);
  const facts = await list("fact", { linkedTo });
  expect(facts).toEqual((await listAll(memory, "fact")).filter(({ eventId }) => eventId === linkedTo[0]));
  expect(await list("event", { linkedTo: [facts[0]!.id] })).toEqual([events[0]]);

  for (const options of [{ ids: [] }, { linkedTo: [] }, { linkedTo: ["unknown"] }, { linkedTo, userId: "ben" }]) {
    expect(await list("turn", options)).toEqual([]);
  }
});

test("atlas adds the entries that are asked for to its sample, once", async () => {
  const memory = await sample();
  const drawn = async (include: string[]) =>
    idsOf((await memory.atlas({ userId, limit: 5, include })).points.map(({ item }) => item)).sort();
  const usual = await drawn([]);
  const leftOut = idsOf(await listAll(memory, "fact")).find((id) => !usual.includes(id))!;
  expect(await drawn([leftOut, usual[0]!, "unknown"])).toEqual([...usual, leftOut].sort());
});

test("atlas samples from every day, however many entries each has", async () => {
  const memory = await open({ llm: new FakeLlm() });
  const days = ["2024-03-01", "2024-03-02", "2024-03-03"];
  const messages = days.flatMap((at) => Array.from({ length: 40 }, (_, i) => ({ content: `Parcel ${i} came.`, at })));
  await memory.add(messages, { userId, forceExtract: true });
  const { total, points } = await memory.atlas({ userId, limit: 30 });
  expect(total).toBe(120);
  expect([...new Set(points.map(({ item }) => item.saidAt!.slice(0, 10)))]).toEqual(days);
});
