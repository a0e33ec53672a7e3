import { openMemory } from "../../dist/src/index.js";
import { DIMENSIONS, instantVector } from "../speed/workload.mjs";

export const USER = { userId: "large" };

export function open(store, options) {
  const embedder = { fingerprint: "instant", dimensions: DIMENSIONS, embed: async (texts) => texts.map(instantVector) };
  return openMemory({ store, embedder, llm: false, worker: false, ...options });
}

/** In milliseconds. `processor` counts all threads, and so also V8's compiling and collecting beside the call. */
export async function timeOf(call) {
  const [usage, start] = [process.cpuUsage(), performance.now()];
  await call();
  const { user, system } = process.cpuUsage(usage);
  return { processor: (user + system) / 1000, elapsed: performance.now() - start };
}

// Forked, this is the other process, which only recalls.
if (process.send) {
  const memory = await open(process.argv[2]);
  process.on("message", async (question) => process.send(await timeOf(() => memory.recall(question, USER))));
  process.on("disconnect", () => memory.close());
  process.send("ready");
}
