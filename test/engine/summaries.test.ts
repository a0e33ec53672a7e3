import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { FakeClock, FakeEmbedder, FakeLlm } from "../../src/testing/index.js";
import { listAll, open, tempFolder } from "../support/memories.js";

const ana = { userId: "ana" };
const HOUR = 3_600_000;
const story = [
  { id: "ring", content: "I signed up for a marathon in Rotterdam.", at: "2024-01-01T10:05Z" },
  { id: "shoes", content: "I bought blue trainers.", at: "2024-01-01T10:06Z" },
  { id: "bread", content: "I baked sourdough bread.", at: "2024-02-01T10:05Z" },
  { id: "race", content: "I finished the marathon in Rotterdam.", at: "2024-04-14T15:00Z" },
];
const cited = ({ sources }: any) => sources.map(({ turnId }: any) => turnId).sort();

test.each([
  ["words", false as const],
  ["vectors", new FakeEmbedder()],
])("by %s, a seed is widened to its whole event, and comes from the past only", async (_, embedder) => {
  const memory = await open({ llm: new FakeLlm(), embedder });
  await memory.add(story, ana);
  const { summaries } = await memory.summarize({ ...ana, topK: 1 });

  expect(summaries.map(({ span }) => span!.from)).toEqual([
    "2024-01-01T10:00:00.000Z",
    "2024-02-01T10:00:00.000Z",
    "2024-04-14T15:00:00.000Z",
  ]);
  expect(cited(summaries[0])).toEqual(["ring", "shoes"]);
  expect(cited(summaries[2])).toEqual(["race", "ring", "shoes"]);
  expect(summaries[2]!.text).toContain("blue trainers");
});

test("a summary with seeds from the future is hidden from an earlier asOf", async () => {
  const memory = await open({ llm: new FakeLlm() });
  await memory.add(story, ana);
  const { summaries } = await memory.summarize({ retrievalScope: "global", topK: 1 });

  expect(cited(summaries[0])).toContain("race");
  expect(
    (await memory.recall("How is the marathon going overall?", { ...ana, asOf: "2024-03-01" })).context,
  ).not.toContain("finished");
});

test("running twice changes nothing, and a late turn redoes only its window", async () => {
  const llm = new FakeLlm();
  const memory = await open({ llm });
  await memory.add(story, ana);
  const { summaries } = await memory.summarize();
  const calls = llm.calls.length;

  expect(await memory.summarize()).toEqual({ summaries: [] });
  expect(llm.calls).toHaveLength(calls);

  await memory.add({ content: "I also hired a coach.", at: "2024-01-01T10:30Z" }, ana);
  const redone = (await memory.summarize()).summaries;
  expect(redone.map(({ text }) => text)).toEqual([expect.stringContaining("coach")]);
  expect((await listAll(memory, "summary")).map(({ id }) => id)).toEqual([
    redone[0]!.id,
    summaries[1]!.id,
    summaries[2]!.id,
  ]);
});

test("other settings replace the summaries, and are kept when later left out", async () => {
  const memory = await open();
  await memory.add(story, ana);
  await memory.summarize();

  expect(await memory.summarize({ timeWindow: 1e9, dryRun: true })).toMatchObject({
    summaries: [],
    estimate: { windows: 1 },
  });
  expect((await memory.status()).summaries).toBe(3);
  expect((await memory.summarize({ timeWindow: 1e9 })).summaries).toHaveLength(1);
  expect((await memory.summarize()).summaries).toHaveLength(0);
  expect((await memory.status()).summaries).toBe(1);
});

test("processAll: false does one window at a time", async () => {
  const memory = await open();
  await memory.add(story, ana);
  const counts = [];
  for (let call = 0; call < 4; call++) counts.push((await memory.summarize({ processAll: false })).summaries.length);

  expect(counts).toEqual([1, 1, 1, 0]);
});

test("a window with too much in it is split, with each entry in one part", async () => {
  const memory = await open({ llm: new FakeLlm() });
  const messages = Array.from({ length: 60 }, (_, i) => ({
    id: `t${i}`,
    content: `Parcel ${i} ${"went by boat and ".repeat(10)}arrived.`,
    at: "2024-01-01T10:00Z",
  }));
  await memory.add(messages, ana);
  const { summaries } = await memory.summarize({ topK: 0 });

  expect(summaries.length).toBeGreaterThan(1);
  expect(summaries.flatMap(cited).sort()).toEqual(messages.map(({ id }) => id).sort());
});

test("the schedule takes a window only once it has closed", async () => {
  const clock = new FakeClock("2024-01-01T10:05Z");
  const memory = await open({ clock });
  await memory.add("I signed up for a marathon in Rotterdam.", { ...ana, forceSegment: true });

  await memory.work({ maxMs: HOUR });
  expect(await memory.status()).toMatchObject({ events: 1, summaries: 0 });
  await clock.advance(HOUR);
  await memory.work({ maxMs: HOUR });
  expect((await memory.status()).summaries).toBe(1);
});

test("the background worker summarises on its own", async () => {
  const clock = new FakeClock();
  let summarised!: () => void;
  const done = new Promise<void>((resolve) => (summarised = resolve));
  const memory = await open({ clock, worker: true, onProgress: ({ stage }) => stage === "summarize" && summarised() });
  await memory.add(story[0]!, ana);
  await clock.runUntil(done, 5000);

  expect((await memory.status()).summaries).toBe(1);
});

test("two processes that summarise at once write each window once", async () => {
  const store = join(tempFolder(), "memory.db");
  const llm = new FakeLlm();
  const [one, two] = [await open({ store, llm }), await open({ store, llm })];
  await one.add(story, ana);
  const results = await Promise.all([one.summarize(), two.summarize()]);

  expect(results.flatMap(({ summaries }) => summaries)).toHaveLength(3);
  expect(llm.calls.filter(({ purpose }) => purpose === "summarize")).toHaveLength(3);
});

test("endConversation extracts and summarises that conversation alone", async () => {
  const memory = await open();
  await memory.add(story[0]!, { ...ana, conversationId: "a" });
  await memory.add(story[2]!, { ...ana, conversationId: "b" });

  expect((await memory.endConversation({ ...ana, conversationId: "a" })).summaries.map(cited)).toEqual([["ring"]]);
  expect(await memory.status()).toMatchObject({ events: 1, pending: 1 });
});

test("timeline finds events by date, participant and tag", async () => {
  const memory = await open();
  await memory.add({ ...story[0]!, speaker: "Ana" }, { ...ana, metadata: { tags: ["sport", "travel"] } });
  await memory.add({ ...story[2]!, speaker: "Ben" }, { ...ana, metadata: { tags: ["food"] } });
  await memory.flush();
  const found = async (options: object) => (await memory.timeline({ ...ana, ...options })).results.flatMap(cited);

  expect(await found({})).toEqual(["ring", "bread"]);
  expect(await found({ from: "2024-01-15" })).toEqual(["bread"]);
  expect(await found({ to: "2024-01-01" })).toEqual(["ring"]);
  expect(await found({ participant: "ben" })).toEqual(["bread"]);
  expect(await found({ tags: ["travel"] })).toEqual(["ring"]);
  expect(await found({ filter: { metadata: { tags: ["food"] } } })).toEqual(["bread"]);
});

test("a dry run for one conversation counts only its waiting turns", async () => {
  const memory = await open();
  await memory.add("I adopted a greyhound.", { userId: "ana", conversationId: "a" });
  await memory.add(["I moved to Oslo.", "I bought a bike."], { userId: "ana", conversationId: "b" });
  expect((await memory.summarize({ conversationId: "a", dryRun: true })).estimate).toMatchObject({ turns: 1 });
  expect((await memory.summarize({ dryRun: true })).estimate).toMatchObject({ turns: 3 });
});
