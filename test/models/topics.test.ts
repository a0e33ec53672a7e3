import { expect, test } from "@jest/globals";
import { open } from "../support/memories.js";
import { DINING, rememberMichelin, TYRES, userId } from "../topics/michelin.js";

test("meaning tells topics with one name apart, before any entry has a vector", async () => {
  const memory = await open({ embedder: undefined });
  await rememberMichelin(memory);
  const best = async (query: string) => (await memory.search(query, { userId, focus: true })).results[0];
  expect(await best("Michelin for a gourmet feast")).toMatchObject({ topic: DINING });
  expect(await best("Michelin rubber for my automobile")).toMatchObject({ topic: TYRES });
  expect(await best("How expensive are the tyres?")).toMatchObject({ topic: TYRES, slot: "price" });
}, 120_000);
