/**
 * Takes the start of the bundled conversation through a real server, from extraction to `ask`, and prints the result:
 * npx tsx experiments/local-models/llm-path.ts MODEL BASE_URL
 */
import { readFileSync } from "node:fs";
import { messageOf } from "../../src/domain/memory-error.js";
import { packageFile } from "../../src/domain/package-file.js";
import { openMemory } from "../../src/index.js";

const TURNS = 12;
const QUESTIONS = ["Where does Marit live?", "Why does Marit want to move?", "When did Marit's boiler break?"];

const [model = "", baseURL] = process.argv.slice(2);
const user = { userId: "tour" };
const messages = readFileSync(packageFile("examples/tour/conversation.jsonl"), "utf8")
  .split("\n", TURNS)
  .map((line) => JSON.parse(line))
  .map(({ name, content, timestamp }) => ({ speaker: name, content, at: timestamp }));

const memory = await openMemory({
  store: ":memory:",
  llm: { model, baseURL, contextTokens: 4096 },
  limits: { concurrency: 1, timeoutMs: 290_000 },
  worker: false,
  onError: (error) => console.log("problem:", error.message),
});
await memory.add(messages, user);
await memory.flush(user).catch((error) => console.log("flush failed:", messageOf(error)));
await memory.summarize(user).catch((error) => console.log("summarize failed:", messageOf(error)));
for (const kind of ["fact", "relation", "summary"] as const) {
  const { results } = await memory.list({ ...user, kind });
  for (const { text, subject, occurredAt, topic } of results) {
    console.log(`${kind}: ${text} (${[subject, occurredAt?.from, topic].filter(Boolean).join(", ")})`);
  }
}
for (const question of QUESTIONS) {
  console.log(question, "->", (await memory.ask(question, { ...user, maxTokens: 300 })).answer);
}
console.log(JSON.stringify(await memory.status(user)));
await memory.close();
