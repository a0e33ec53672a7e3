import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { FakeClock, FakeEmbedder, FakeLlm } from "../../src/testing/index.js";
import { gate, listAll, open, SAMPLE_FILE, sampleMessages, tempFolder, textsOf } from "../support/memories.js";

const ana = { userId: "ana" };
const MINUTE = 60_000;
const citedIn = (items: any[]) => items.map(({ sources }) => sources.map(({ turnId }: any) => turnId));
const bothKinds = () =>
  JSON.stringify({
    entries: [
      { text: "A fact.", turns: [1] },
      { kind: "relation", text: "A relation.", turns: [1] },
    ],
  });

test("events do not depend on how the turns were batched", async () => {
  const messages = sampleMessages().slice(0, 60);
  const eventsFor = async (sizes: number[]) => {
    const memory = await open({ clock: new FakeClock() });
    const rest = [...messages];
    for (let i = 0; rest.length > 0; i++) {
      await memory.add(rest.splice(0, sizes[i % sizes.length]), ana);
      await memory.work({ maxMs: MINUTE });
    }
    await memory.flush();
    return citedIn(await listAll(memory, "event"));
  };
  const whole = await eventsFor([60]);

  expect(whole.flat()).toEqual(messages.map(({ id }) => id));
  const sizes = fc.array(fc.integer({ min: 1, max: 15 }), { minLength: 1, maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(sizes, async (cut) => expect(await eventsFor(cut)).toEqual(whole)),
    { seed: 7, numRuns: 5 },
  );
});

test("work leaves an active event open, and closes it once the conversation is idle", async () => {
  const clock = new FakeClock();
  const memory = await open({ clock });
  await memory.add("I started learning the cello.", ana);

  expect(await memory.work({ maxMs: MINUTE })).toEqual({ pending: 1 });
  await clock.advance(11 * MINUTE);
  expect(await memory.work({ maxMs: MINUTE })).toEqual({ pending: 0 });
  expect((await memory.status()).events).toBe(1);
});

test("forceSegment ends an event, forceExtract waits for it, and an earlier-dated turn is still processed", async () => {
  const memory = await open({ llm: new FakeLlm() });
  await memory.add({ id: "a", content: "One", at: "2024-05-01T10:00Z" }, { ...ana, forceSegment: true });
  await memory.add({ id: "b", content: "Two", at: "2024-05-01T10:01Z" }, { ...ana, forceExtract: true });
  await memory.add({ id: "c", content: "Zero", at: "2020-01-01T10:00Z" }, { ...ana, forceExtract: true });

  expect(citedIn(await listAll(memory, "event"))).toEqual([["c"], ["a"], ["b"]]);
});

test("the background worker extracts with no call from the app", async () => {
  const clock = new FakeClock();
  let extracted!: () => void;
  const done = new Promise<void>((resolve) => (extracted = resolve));
  const memory = await open({ clock, worker: true, onProgress: ({ stage }) => stage === "extract" && extracted() });
  await memory.add("I started learning the cello.", { ...ana, forceSegment: true });
  await clock.runUntil(done);

  expect((await textsOf(memory, "fact")).join()).toContain("cello");
});

test.each([
  [{}, 1, ["A fact."], ["A relation."], ["FACTS\n\nRELATIONS"]],
  [{ extractionMode: "flat" as const }, 1, ["A fact."], [], ["FACTS"]],
  [{ separateCalls: true }, 2, ["A fact."], ["A relation."], ["FACTS", "RELATIONS"]],
])(
  "with %j, extraction takes %d calls under the caller's prompts",
  async (options, calls, facts, relations, prompts) => {
    const llm = new FakeLlm(bothKinds);
    const memory = await open({ llm, prompts: { factual: "FACTS", relational: "RELATIONS" }, ...options });
    await memory.add("Something happened.", { ...ana, forceExtract: true });

    expect([await textsOf(memory, "fact"), await textsOf(memory, "relation")]).toEqual([facts, relations]);
    expect(llm.calls.map(({ messages }) => messages[0]!.content.split("\n\nEach turn")[0])).toEqual(prompts);
    expect((await memory.status()).usage.calls).toBe(calls);
  },
);

test("a store built with an LLM waits for one, unless the rules are chosen", async () => {
  const store = join(tempFolder(), "memory.db");
  await (await open({ store, llm: new FakeLlm() })).add("I keep bees.", ana);
  const keyless = await open({ store });

  await expect(keyless.flush()).rejects.toMatchObject({ code: "LLM_REQUIRED" });
  expect(await keyless.status()).toMatchObject({ entries: 0, paused: [{ code: "LLM_REQUIRED" }] });
  await (await open({ store, llm: false })).flush();
  expect(await listAll(keyless, "fact")).toMatchObject([{ madeBy: "rules" }]);
});

test("rebuild upgrades a store from rules to an LLM, and a model that fails costs nothing", async () => {
  const store = join(tempFolder(), "memory.db");
  const rules = await open({ store });
  await rules.add(sampleMessages().slice(0, 40), ana);
  await rules.summarize();
  await rules.remember("Ana is allergic to wasps.", ana);
  const [events, facts] = [await listAll(rules, "event"), await listAll(rules, "fact")];
  const llm = new FakeLlm(() => Object.assign(new Error("bad key"), { status: 401 }));
  const memory = await open({ store, llm });

  expect((await memory.rebuild({ dryRun: true })).estimate.calls).toBeGreaterThan(0);
  expect(llm.calls).toHaveLength(0);
  await expect(memory.rebuild()).rejects.toMatchObject({ code: "PROVIDER_REFUSED" });
  expect(await listAll(memory, "fact")).toEqual(facts);

  llm.script = () => undefined;
  expect(await memory.rebuild()).toMatchObject({ turns: 40, events: events.length });
  const makers = async (kind: string) => [
    ...new Set((await listAll(memory, kind)).map(({ madeBy }) => madeBy!.split(" ")[0])),
  ];
  expect([await makers("fact"), await makers("summary")]).toEqual([["fake-llm", "user"], ["fake-llm"]]);
  expect(citedIn(await listAll(memory, "event"))).toEqual(citedIn(events));
});

async function expectEachTurnExtractedOnce(store: string, clock?: FakeClock) {
  const memory = await open({ store, clock, llm: new FakeLlm(), embedder: new FakeEmbedder() });
  const before = await memory.status();
  await (clock ? clock.runUntil(memory.flush(), 500) : memory.flush());
  const ids = sampleMessages().map(({ id }) => id);

  expect(before.backlog.extract).toBeGreaterThan(0);
  expect(citedIn(await listAll(memory, "event")).flat()).toEqual(ids);
  expect(citedIn(await listAll(memory, "fact")).flat()).toEqual(ids);
  expect(await memory.status()).toMatchObject({ turns: ids.length, pending: 0, failed: 0 });
  return before;
}

test("closing in the middle of a model call loses and doubles nothing", async () => {
  const store = join(tempFolder(), "memory.db");
  const { script, reached } = gate("extract");
  const memory = await open({ store, llm: new FakeLlm(script) });
  await memory.add(sampleMessages(), ana);
  const flushing = memory.flush().catch((error) => error);
  await reached;
  await memory.close();

  expect(await flushing).toMatchObject({ code: "CLOSED" });
  await expectEachTurnExtractedOnce(store);
});

test("kill -9 in the middle of ingestion loses and doubles nothing", async () => {
  const store = join(tempFolder(), "memory.db");
  const program = `
    import { readFileSync } from "node:fs";
    import { openMemory } from "eventmem";
    import { FakeLlm } from "eventmem/testing";
    const llm = new FakeLlm(() => void (llm.calls.length === 2 && process.kill(process.pid, "SIGKILL")));
    const memory = await openMemory({ store: process.argv[1], llm, embedder: false });
    const lines = readFileSync(process.argv[2], "utf8").trim().split("\\n").map((line) => JSON.parse(line));
    await memory.add(lines.map((line, i) => ({ ...line, at: line.timestamp, id: "m" + i })), { userId: "ana" });
    await memory.flush();`;
  const [, signal] = await once(
    spawn(process.execPath, ["--input-type=module", "-e", program, store, SAMPLE_FILE], { stdio: "inherit" }),
    "exit",
  );

  expect(signal).toBe("SIGKILL");
  expect((await expectEachTurnExtractedOnce(store, new FakeClock(new Date()))).events).toBeGreaterThan(0);
});

test.each([
  [undefined, 1200, 4],
  [2000, 1200, 16],
])(
  "with a window of %s tokens, a turn of %d sentences is read to its end in %d calls",
  async (window, count, calls) => {
    const llm = Object.assign(
      new FakeLlm(({ messages }) => {
        const found = messages[1]!.content.match(/^\[1\].*(cello|greyhound)/m)?.[1];
        return JSON.stringify({ entries: found ? [{ text: `Ana has a ${found}.`, turns: [1] }] : [] });
      }),
      { contextTokens: window },
    );
    const memory = await open({ llm });
    const content = `I own a cello. ${"The river runs past the old mill and on. ".repeat(count)}I adopted a greyhound.`;
    await memory.add({ id: "long", content }, { ...ana, forceExtract: true });

    expect(await textsOf(memory, "fact")).toEqual(["Ana has a cello.", "Ana has a greyhound."]);
    expect(citedIn(await listAll(memory, "fact"))).toEqual([["long"], ["long"]]);
    expect(llm.calls).toHaveLength(calls);
  },
);
