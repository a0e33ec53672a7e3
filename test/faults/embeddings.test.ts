import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import type { Embedder, Memory } from "../../src/index.js";
import { FakeClock, FakeEmbedder, FakeLlm } from "../../src/testing/index.js";
import { failure, mockServer, setEnv } from "../adapters/mock-server.js";
import { eventmem } from "../support/command.js";
import { open, tempFolder } from "../support/memories.js";

const ana = { userId: "ana" };
const SAID = ["I adopted a greyhound.", "My sister lives in Porto."];

const newFile = () => join(tempFolder(), "store.db");
const named = (fingerprint: string, dimensions = 64) => new FakeEmbedder({ fingerprint, dimensions });
const documentsOf = ({ calls }: FakeEmbedder) =>
  calls.flatMap(({ texts, purpose }) => (purpose === "query" ? [] : texts));
const best = async (memory: Memory, query: string) =>
  (await memory.search(query, { ...ana, kinds: ["turn"] })).results[0]?.text;

/** Knows one thing that words cannot: a greyhound is a dog. The telling dimension is the last. */
const meaning = (text: string) => [0, 0, 0, 0, 0, 0, ...(/dog|greyhound/.test(text) ? [0, 1] : [1, 0])];
const knowsDogs = (fingerprint: string): Embedder => ({
  fingerprint,
  embed: async (texts) => texts.map((text) => Float32Array.from(meaning(text))),
});

/** Answers with floats, whatever encoding was asked for. */
const embeddingServer = () =>
  mockServer(({ body }) => ({
    body: { data: body.input.map((text: string, index: number) => ({ index, embedding: meaning(text) })) },
  }));

async function filled(options: Parameters<typeof open>[0]) {
  const memory = await open(options);
  await memory.add(SAID, ana);
  await memory.flush();
  return memory;
}

test("another embedder is refused by name, even one of equal size", async () => {
  const store = newFile();
  await filled({ store, embedder: named("first") });
  await expect(open({ store, embedder: named("second") })).rejects.toMatchObject({
    code: "EMBEDDER_MISMATCH",
    message: expect.stringMatching(/"first".*"second".*reindex/),
  });
});

test("of two embedders that meet in a new store, only the first writes vectors", async () => {
  const store = newFile();
  const late = await open({ store, embedder: named("late") });
  const first = await filled({ store, embedder: named("first") });
  await late.add("I keep bees.", ana);
  await expect(late.flush()).rejects.toMatchObject({ code: "EMBEDDER_MISMATCH" });
  await first.flush();
  expect(await first.doctor()).toMatchObject({ ok: true });
});

test("floats in place of base64 give whole vectors", async () => {
  const { baseURL, calls } = await embeddingServer();
  const memory = await filled({ embedder: { model: "m", baseURL } });
  expect(calls[0]?.body.encoding_format).toBe("base64");
  expect(await best(memory, "dog")).toBe(SAID[0]);
});

test.each<[string, (good: Float32Array[]) => Float32Array[], RegExp]>([
  ["too few vectors", (good) => good.slice(1), /vectors for \d texts/],
  ["the wrong size", (good) => good.map((vector) => vector.slice(1)), /7 dimensions instead of 8/],
  ["NaN", (good) => good.map((vector) => vector.fill(Number.NaN, 0, 1)), /not a finite number/],
])("a reply with %s is refused before storing, and made good later", async (_, spoil, cause) => {
  let broken = true;
  const sound = knowsDogs("m");
  const embed: Embedder["embed"] = async (...call) =>
    broken ? spoil(await sound.embed(...call)) : sound.embed(...call);
  const memory = await open({ embedder: { fingerprint: "m", dimensions: 8, embed }, clock: new FakeClock() });
  await memory.add(SAID, ana);
  await expect(memory.flush()).rejects.toThrow(cause);
  const { backlog, turns, entries } = await memory.status();
  expect(backlog.embed).toBe(turns + entries);
  expect(await best(memory, "Porto")).toBe(SAID[1]);
  broken = false;
  await memory.flush();
  expect(await best(memory, "dog")).toBe(SAID[0]);
});

test("a text over the model's limit is embedded in chunks, and found by its end", async () => {
  const sound = knowsDogs("m");
  const embed: Embedder["embed"] = (texts, options) =>
    texts.some(({ length }) => length > 2000) ? Promise.reject(new Error("Too long.")) : sound.embed(texts, options);
  const memory = await open({ embedder: { fingerprint: "m", embed }, llm: new FakeLlm(() => '{"entries":[]}') });
  const long = `${"The weather was dull all week. ".repeat(200)}Then came the greyhound.`;
  await memory.add(SAID[1]!, { ...ana, conversationId: "another" });
  await memory.add(long, ana);
  await memory.flush();
  expect(await best(memory, "dog")).toBe(long);
});

test("a local model that cannot be downloaded gives one warning, and the vectors come later", async () => {
  setEnv("HF_ENDPOINT", (await mockServer(() => failure(503, "Down."))).baseURL);
  const [store, problems] = [newFile(), [] as string[]];
  const onError = ({ code }: { code: string }) => void problems.push(code);
  const memory = await open({ store, embedder: undefined, modelDir: tempFolder(), clock: new FakeClock(), onError });
  await memory.add(SAID, ana);
  await expect(memory.flush()).rejects.toMatchObject({ code: "LOCAL_MODEL_UNAVAILABLE" });
  expect(await best(memory, "Porto")).toBe(SAID[1]);
  expect(await best(memory, "greyhound")).toBe(SAID[0]);
  expect(problems).toEqual(["LOCAL_MODEL_UNAVAILABLE"]);
  const later = await open({ store, embedder: knowsDogs("m") });
  await later.flush();
  expect(await best(later, "dog")).toBe(SAID[0]);
});

describe("reindex", () => {
  test("moves a live store with no LLM call, and the process left behind goes on by words", async () => {
    const [store, llm, old] = [newFile(), new FakeLlm(), named("old")];
    const memory = await filled({ store, llm, embedder: named("old") });
    const behind = await open({ store, llm, embedder: old });
    const target = { embedder: knowsDogs("new") };
    const plan = await memory.reindex({ ...target, dryRun: true });
    expect(plan).toMatchObject({ embedder: "new", index: "embedded", records: 4, dryRun: true });
    expect((await behind.search("Porto", ana)).warnings).toBeUndefined();

    expect(await memory.reindex(target)).toEqual({ ...plan, dryRun: false });
    expect(llm.calls).toHaveLength(1);
    expect(await best(memory, "dog")).toBe(SAID[0]);
    expect((await behind.search("Porto", ana)).warnings).toEqual([expect.stringMatching(/words only.*"new"/)]);
    await behind.add("I keep bees.", ana);
    await behind.work({ maxMs: 30_000 });
    expect(documentsOf(old)).toEqual([]);
    expect((await behind.status()).paused).toMatchObject([{ task: "embed", code: "EMBEDDER_MISMATCH" }]);
  });

  test("gives nothing up for an embedder that does not answer", async () => {
    const memory = await filled({ embedder: knowsDogs("old") });
    const broken = Object.assign(named("new"), { failure: new Error("Down.") });
    await expect(memory.reindex({ embedder: broken })).rejects.toMatchObject({ code: "PROVIDER_UNAVAILABLE" });
    expect(await best(memory, "dog")).toBe(SAID[0]);
  });

  test("that was cut short goes on where it stopped, and force does it all again", async () => {
    const [store, llm, next] = [newFile(), new FakeLlm(() => '{"entries":[]}'), named("new", 32)];
    const onProgress = ({ stage }: { stage: string }) =>
      void (stage === "embed" && next.calls.length > 5 && cut.close());
    const cut = await open({ store, llm, embedder: named("old"), limits: { concurrency: 1 }, onProgress });
    for (let user = 0; user < 60; user++) await cut.add(`Turn ${user}.`, { userId: `u${user}` });
    await cut.flush();
    await expect(cut.reindex({ embedder: next })).rejects.toMatchObject({ code: "CLOSED" });
    const resumed = await open({ store, llm, embedder: next });
    await resumed.flush();
    expect(documentsOf(next).filter((text) => text.startsWith("Turn"))).toHaveLength(60);
    expect(await resumed.reindex()).toMatchObject({ records: 0 });
    await resumed.reindex({ force: true });
    expect(documentsOf(next).filter((text) => text.startsWith("Turn"))).toHaveLength(120);
  });

  test("on the command line mends a store that refuses to open", async () => {
    const [store, { baseURL, calls }] = [newFile(), await embeddingServer()];
    await filled({ store, embedder: named("old") });
    const run = (...args: string[]) =>
      eventmem([...args, "--store", store, "--user", "ana", "--embedder", "m", "--embedder-base-url", baseURL]);
    expect(await run("doctor")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/failed +embedder.*reindex/),
    });
    expect((await run("reindex", "--dry-run")).stdout).toMatch(/^Would embed \d records/);
    expect(calls).toEqual([]);
    expect(await run("reindex")).toMatchObject({ status: 0 });
    expect((await run("recall", "dog")).stdout).toContain("greyhound");
  });
});
