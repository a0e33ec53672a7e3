// A later fact replaces an earlier one, the past stays readable, and forgetting undoes the change.
import { openMemory } from "eventmem";

const memory = await openMemory({ store: ":memory:", embedder: false });
const userId = "ana";

async function show(label, options) {
  const { context } = await memory.recall("Do I live in Porto?", { userId, ...options });
  console.log(`${label}\n${context}\n`);
}

await memory.add({ content: "I live in Porto.", at: "2022-05-01" }, { userId });
const { turnIds } = await memory.add({ content: "I moved to Oslo last week.", at: "2024-08-20" }, { userId });
await memory.flush({ userId });
await show("Today:");
await show("As of 2023:", { asOf: "2023-01-01" });

await memory.forget({ userId, conversationId: "default", turnIds });
await show("With the move forgotten:");
await memory.close();
