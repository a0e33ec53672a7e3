import { parseArgs } from "node:util";
import { buildConversation } from "../../locomo/build.js";
import { readDataset } from "../../locomo/data/dataset.js";
import { PRESETS } from "../../locomo/presets.js";
import { openMemory } from "../../src/index.js";
import { countTokens } from "../../src/language/tokens.js";
import { countingServer, type SeenCall } from "./counting-server.js";

const MOST_INPUT_PER_DIALOGUE_TOKEN = 5;

const { positionals, values } = parseArgs({ allowPositionals: true, options: { "no-embedder": { type: "boolean" } } });
if (!positionals[0]) throw new Error("Usage: run.ts LOCOMO_FILE [--no-embedder]");
const { conversations } = await readDataset(positionals[0]);
const turns = conversations.flatMap((conversation) => conversation.turns);
const dialogueTokens = sum(turns.map(({ text }) => countTokens(text)));

function sum(counts: number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}

function inputTokens(calls: SeenCall[]): number {
  return sum(calls.map(({ instructionTokens, materialTokens }) => instructionTokens + materialTokens));
}

function printRow(name: string, calls: SeenCall[]): void {
  const ratios = (["instructionTokens", "materialTokens"] as const)
    .map((part) => sum(calls.map((call) => call[part])))
    .concat(inputTokens(calls), sum(calls.map(({ outputTokens }) => outputTokens)))
    .map((tokens) => (tokens / dialogueTokens).toFixed(2));
  console.log(`| ${[name, calls.length, ...ratios].join(" | ")} |`);
}

const { baseURL, calls, close } = await countingServer();
const memory = await openMemory({
  store: ":memory:",
  llm: { model: "stand-in", baseURL },
  embedder: values["no-embedder"] ? false : undefined,
  worker: false,
});
try {
  for (const conversation of conversations) await buildConversation(memory, conversation, PRESETS.ours.build);
  const { entries, summaries, failed, pending } = await memory.status();
  console.log(
    `${turns.length} turns of ${dialogueTokens} tokens gave ${entries} entries and ${summaries} summaries.\n`,
  );
  if (entries !== turns.length || summaries === 0 || failed + pending > 0) throw new Error("The build is incomplete.");
} finally {
  await memory.close();
  close();
}

console.log("| Stage | Calls | Instructions | Material | Input | Output |\n| --- | --- | --- | --- | --- | --- |");
for (const stage of ["extract", "summarize"]) {
  printRow(
    stage,
    calls.filter(({ purpose }) => purpose === stage),
  );
}
printRow("both", calls);
if (inputTokens(calls) > MOST_INPUT_PER_DIALOGUE_TOKEN * dialogueTokens) process.exitCode = 1;
