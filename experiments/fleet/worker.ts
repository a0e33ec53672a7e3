// One worker of the benchmark. It opens the store, waits for the word, and does all the work that is due.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { openMemory } from "eventmem";
import { FakeEmbedder, FakeLlm } from "eventmem/testing";

const MODEL_MS = 200;

const memory = await openMemory({
  store: process.env.FLEET_STORE as string,
  llm: new FakeLlm(() => sleep(MODEL_MS, undefined)),
  embedder: new FakeEmbedder({ dimensions: 384 }),
  limits: { concurrency: Number(process.env.FLEET_CONCURRENCY) },
  worker: false,
});
// Loads the tokenizer, as a worker that has been up for a while has done.
await memory.recall("warm", { userId: "no one" });
process.send?.("ready");
await once(process, "message");
await memory.work({ maxMs: 600_000 });
process.send?.("done");
await memory.close();
process.disconnect();
