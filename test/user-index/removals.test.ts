import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, jest, test } from "@jest/globals";
import Database from "better-sqlite3";
import type { Memory } from "../../src/index.js";
import { FakeEmbedder, FakeLlm } from "../../src/testing/index.js";
import { UserView } from "../../src/user-index/user-view.js";
import { WordIndex } from "../../src/user-index/word-index.js";
import { gate, open, sampleMessages, tempFolder, textsOf } from "../support/memories.js";
import { checkFollowers } from "./followers.js";

const ana = { userId: "ana" };
const secret = { id: "secret", name: "Quillon", content: "I live in Zanzibar.", at: "2025-10-30T19:05:00Z" };
const theSecret = { ...ana, ids: ["secret"] };

test("a reader that has followed any run of additions and removals answers as a freshly loaded one", async () => {
  await checkFollowers(async () => join(tempFolder(), "memory.db"), 4);
});

test("when forget resolves, the view that is held has lost the turn's text, terms and vector", async () => {
  const applied = jest.spyOn(UserView.prototype, "apply");
  const memory = await open({ embedder: new FakeEmbedder() });
  await memory.add([...sampleMessages(), secret], ana);
  await memory.summarize();
  await memory.recall("Zanzibar", ana);
  const view = applied.mock.contexts.at(-1) as UserView;
  applied.mockRestore();
  const index = view.project(WordIndex);
  const doc = view.all().findIndex((record) => "turnId" in record && record.turnId === "secret");
  const { values } = view.vectors.entries.get(doc)!;
  const traces = () => [
    /zanzibar|quillon/i.test(JSON.stringify(view.all())),
    index.postings("zanzibar").length > 0,
    index.entriesWith("zanzibar").length > 0,
    index.variants("zanzibari").length > 0,
    values.some((value) => value !== 0),
  ];
  expect(traces()).not.toContain(false);

  await memory.forget(theSecret);
  expect(traces()).not.toContain(true);
});

test.each(["embedder", "reranker"])(
  "a turn that is forgotten while recall waits for the %s is left out",
  async (slow) => {
    const { script, reached, release } = gate(slow);
    const fake = new FakeEmbedder();
    const embed = async (texts: string[], options: any) => {
      if (options.purpose === "query") await script({ purpose: "embedder" });
      return fake.embed(texts, options);
    };
    const rerank = async (_: string, passages: string[]) => {
      await script({ purpose: "reranker" });
      return passages.map(() => 0);
    };
    const memory = await open({ embedder: { fingerprint: "slow", embed }, reranker: { rerank } });
    await memory.add([...sampleMessages(), secret], ana);
    await memory.summarize();

    const recalled = memory.recall("Who lives in Zanzibar?", { ...ana, effort: "deep" });
    await reached;
    await memory.forget(theSecret);
    release();
    expect((await recalled).items).not.toEqual([]);
    expect(JSON.stringify(await recalled)).not.toMatch(/zanzibar/i);
  },
);

test("a turn that came while a search waited for the embedder can be forgotten", async () => {
  const { script, reached, release } = gate("query");
  const fake = new FakeEmbedder();
  const embed = (texts: string[], options: any) =>
    Promise.resolve(script(options)).then(() => fake.embed(texts, options));
  const options = { store: join(tempFolder(), "memory.db"), embedder: { fingerprint: "slow", embed } };
  const memory = await open(options);
  const at = (minute: number) => `2025-01-02T10:0${minute}:00Z`;
  await memory.add({ role: "assistant", content: "What is the name of your greyhound?", at: at(0) }, ana);
  await memory.flush();

  const searched = memory.search("greyhound name", ana);
  await reached;
  await memory.add(
    [
      { ...secret, at: at(1) },
      { role: "user", content: "Biscuit.", at: at(2) },
    ],
    ana,
  );
  await memory.get("secret", ana);
  release();
  await searched;
  await memory.forget(theSecret);

  const ask = (reader: Memory) => reader.search("What is my greyhound's name?", ana);
  expect(await ask(memory)).toEqual(await ask(await open(options)));
});

test("a window that loses a turn while others are being summarised is not shown to the model", async () => {
  const { script, reached, release } = gate("summarize");
  const llm = new FakeLlm(script);
  const memory = await open({ llm });
  for (let day = 1; day <= 6; day++) {
    await memory.add({ content: `Day ${day} was fine.`, at: `2025-01-0${day}` }, { ...ana, conversationId: `c${day}` });
  }
  await memory.add(secret, ana);

  const summarized = memory.summarize(ana);
  await reached;
  await memory.forget(theSecret);
  const before = llm.calls.length;
  release();
  expect((await summarized).summaries).toHaveLength(6);
  expect(JSON.stringify(llm.calls.slice(before))).not.toMatch(/zanzibar/i);
});

test("a store of schema 1 gets the log of removals, and a process that still reads it the old way fails", async () => {
  const store = join(tempFolder(), "memory.db");
  copyFileSync("test/fixtures/releases/store-1.sqlite", store);
  const old = new Database(store);
  const version = old.prepare("SELECT epoch, revision FROM eventmem_users");
  expect(version.all()).toHaveLength(2);
  const [memory, reader] = [await open({ store }), await open({ store })];
  expect((await reader.recall("greyhound", ana)).context).toContain("Juno");

  await memory.forget({ ...ana, ids: ["dog"] });
  expect((await textsOf(reader, "turn")).join()).not.toContain("Juno");
  expect(() => version.all()).toThrow("epoch");
  const logged = old.prepare("SELECT COUNT(*) FROM eventmem_removals").pluck();
  expect(logged.get()).toBeGreaterThan(0);
  await memory.forget({ ...ana, all: true });
  expect(logged.get()).toBe(0);
  old.close();
});
