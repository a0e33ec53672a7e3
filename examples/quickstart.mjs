// Store a few messages, and get the evidence for a question. No key and no server.
import { openMemory } from "eventmem";

// Without `embedder: false`, a local model is downloaded once and recall also matches by meaning.
const memory = await openMemory({ store: ":memory:", embedder: false });
const userId = "ana";

await memory.add(
  [
    { role: "user", content: "I adopted a greyhound yesterday.", at: "2024-03-10T09:00Z" },
    { role: "assistant", content: "Congratulations! What is her name?", at: "2024-03-10T09:01Z" },
    { role: "user", content: "Juno. She sleeps all day.", at: "2024-03-10T09:02Z" },
  ],
  { userId },
);

const { context } = await memory.recall("When did I adopt the greyhound?", { userId, maxTokens: 500 });
console.log(context);
await memory.close();
