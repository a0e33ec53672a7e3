// Test code that uses a memory, with no key, no download and no waiting.
import assert from "node:assert/strict";
import { openMemory } from "eventmem";
import { FakeClock, FakeEmbedder, FakeLlm } from "eventmem/testing";

const clock = new FakeClock("2024-03-10T09:00:00Z");
const llm = new FakeLlm(({ purpose }) => (purpose === "answer" ? "On 9 March." : undefined));
const memory = await openMemory({ store: ":memory:", clock, llm, embedder: new FakeEmbedder(), worker: false });

await memory.add("I adopted a greyhound yesterday.", { userId: "ana" });
await clock.runUntil(memory.flush());
const { answer } = await memory.ask("When did I adopt the greyhound?", { userId: "ana" });

assert.match(llm.calls.at(-1).messages.at(-1).content, /yesterday = 2024-03-09/);
console.log(answer);
await memory.close();
