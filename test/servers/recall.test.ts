import { expect, test } from "@jest/globals";
import { FakeEmbedder } from "../../src/testing/index.js";
import { open } from "../support/memories.js";
import { newCollections } from "./places.js";

const userId = "ana";

async function signalsBeforeEmbedding(options: object) {
  const memory = await open({ embedder: new FakeEmbedder({ dimensions: 64 }), worker: false, ...options });
  await memory.add({ content: "I keep bees on the roof.", at: "2024-03-09" }, { userId });
  await memory.flush({ userId });
  await memory.add({ content: "The bees swarmed.", at: "2024-05-09" }, { userId });
  const { trace } = await memory.search("bees swarmed", { userId, explain: true });
  return trace!.items[0]!.signals;
}

test("with Qdrant too, a turn's words stand in for its vector until it is embedded", async () => {
  const signals = await signalsBeforeEmbedding({ qdrant: newCollections() });
  expect(signals.meaning).toBeGreaterThan(0);
  expect(signals).toEqual(await signalsBeforeEmbedding({}));
});
