// The fixtures were written by a release and never change. A new format adds new ones beside them.
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { FakeEmbedder } from "../../src/testing/index.js";
import { everyItem, open, tempFolder, textsOf } from "../support/memories.js";

const FIXTURES = "test/fixtures/releases";
const ana = { userId: "ana" };
const items = JSON.parse(readFileSync(`${FIXTURES}/items-1.json`, "utf8"));

async function expectAnaWhole(memory: Awaited<ReturnType<typeof open>>) {
  expect(await everyItem(memory)).toMatchObject(items);
  expect((await memory.topics({ ...ana, topic: "health/allergies" })).results).toMatchObject([
    { aliases: ["reactions"] },
  ]);
  expect((await memory.undoCuration({ ...ana, all: true, dryRun: true })).undone).toHaveLength(1);
  const again = [
    { id: "old", content: "I live in Porto." },
    { id: "dog", content: "Yes, I have a greyhound called Juno." },
    { id: "gone", content: "My locker code is 4711." },
    { content: "Thanks!", at: "2024-05-02T00:33:00+02:00" },
  ];
  expect((await memory.add(again, ana)).added).toBe(0);
  const note = { ...ana, topic: "life/home", at: "2025-01-03", metadata: { source: "form", checked: true } };
  expect(items).toContainEqual(await memory.remember("The spare key is with Ben.", note));

  // The turn that was waiting is extracted now, and the stored summaries still count as current.
  expect((await memory.summarize(ana)).summaries.map(({ text }) => text)).toEqual([expect.stringContaining("cello")]);
}

test("a store of schema 1 opens whole", async () => {
  const store = join(tempFolder(), "memory.db");
  copyFileSync(`${FIXTURES}/store-1.sqlite`, store);
  const embedder = new FakeEmbedder({ dimensions: 16 });
  const memory = await open({ store, embedder });
  const { results } = await memory.search("greyhound Juno", { ...ana, match: "vectors", kinds: ["turn"] });

  expect(results[0]?.sources).toEqual([{ conversationId: "default", turnId: "dog" }]);
  expect(embedder.calls.map(({ purpose }) => purpose)).toEqual(["query"]);
  expect(await textsOf(memory, "turn", "ben")).toEqual(["来週、京都で温泉に行きます。"]);
  await expectAnaWhole(memory);
});

test("an export of version 1 is restored whole", async () => {
  const memory = await open();
  await memory.importFile(`${FIXTURES}/export-1.jsonl`, ana);

  await expectAnaWhole(memory);
});
