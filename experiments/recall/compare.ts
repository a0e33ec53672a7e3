import { parseArgs } from "node:util";
import { openMemory } from "../../src/index.js";
import { evidenceRecall, readChat } from "../../test/recall/labelled-chats.js";
import { cachedModels } from "./cached-models.js";
import { type Line, PEERS, type Peer, packed } from "./peers.js";

const TRIALS = [
  ["long-replies", 1000],
  ["messenger", 1000],
  ["messenger", 300],
] as const;

function peerRecall(peer: Peer, chat: string, maxTokens: number): number {
  const { messages, questions } = readChat(chat);
  const lines = messages.map(({ id, at, content, ...who }) => ({
    id,
    day: at.toISOString().slice(0, 10),
    text: `${"role" in who ? who.role : who.speaker}: ${content}`,
  }));
  const search = peer(lines);
  const shares = questions.map(({ question, evidence }) => {
    const ranked = search(question).map((id) => lines.find((line) => line.id === id) as Line);
    const held = packed(ranked, maxTokens);
    return evidence.filter((id) => held.includes(id)).length / evidence.length;
  });
  return shares.reduce((sum, share) => sum + share) / shares.length;
}

const { values } = parseArgs({ options: { cache: { type: "string", default: "node_modules/.cache/recall" } } });
const models = cachedModels(values.cache);
const table: Record<string, Record<string, string>> = {};
for (const [chat, maxTokens] of TRIALS) {
  const row: Record<string, string> = {};
  for (const [name, peer] of Object.entries(PEERS)) row[name] = peerRecall(peer, chat, maxTokens).toFixed(3);
  for (const [name, embedder] of [["Words alone", false] as const, ["Default", models.embedder] as const]) {
    const memory = await openMemory({ store: ":memory:", embedder, llm: false, worker: false });
    row[name] = (await evidenceRecall(memory, chat, { maxTokens }, true)).recall.toFixed(3);
    await memory.close();
  }
  table[`${chat}, ${maxTokens} tokens`] = row;
}
await models.close();
console.table(table);
