import { expect, test } from "@jest/globals";
import { open } from "../support/memories.js";
import { evidenceRecall } from "./labelled-chats.js";

test.each([
  ["assistant", 200, 0.88],
  ["bursts", 100, 0.72],
  ["group", 100, 0.85],
  ["languages", 100, 0.95],
])("%s: words alone in %d tokens hold %d of the evidence", async (name, maxTokens, floor) => {
  expect((await evidenceRecall(await open(), name, { maxTokens })).recall).toBeGreaterThanOrEqual(floor);
});

test.each([
  ["long-replies", 0.87],
  ["messenger", 0.72],
])("%s: words alone in 1,000 tokens hold %d of the evidence whole", async (name, floor) => {
  expect((await evidenceRecall(await open(), name, { maxTokens: 1000 }, true)).recall).toBeGreaterThanOrEqual(floor);
});
