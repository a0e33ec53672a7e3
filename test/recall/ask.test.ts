import { expect, test } from "@jest/globals";
import { FakeLlm } from "../../src/testing/index.js";
import { open } from "../support/memories.js";
import { said, texts, userId } from "./chatting.js";

async function asking(reply: any) {
  const llm = new FakeLlm(() => reply);
  const memory = await open({ llm });
  await memory.add(said("Ana", "I adopted a greyhound.", "2024-03-09"), { userId });
  return { llm, asked: memory.ask("What did Ana adopt?", { userId, now: "2024-06-01T23:30:00-07:00" }) };
}

test("shows the model the evidence and the asker's date, and returns its answer without its thinking", async () => {
  const { llm, asked } = await asking("<think>Dogs, then.</think>\nA greyhound.");
  const { answer, items } = await asked;
  expect(answer).toBe("A greyhound.");
  expect(texts(items)).toEqual(["I adopted a greyhound."]);
  expect(llm.calls[0]!.messages[1]!.content).toMatch(/Ana: I adopted a greyhound\.[\s\S]*Today is 2024-06-01\./);
});

test.each([
  " ",
  "<think>Hm",
  { text: "A grey", finishReason: "length" },
  { text: "No.", finishReason: "content_filter" },
])("does not pass off %j as an answer", async (reply) => {
  await expect((await asking(reply)).asked).rejects.toMatchObject({ code: "UNUSABLE_REPLY" });
});

test("needs a model", async () => {
  await expect((await open()).ask("Anything?", { userId })).rejects.toMatchObject({ code: "LLM_REQUIRED" });
});
