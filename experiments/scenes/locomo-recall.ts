/** Whether lifting the nearest scene's turns finds more LoCoMo evidence. Usage: tsx locomo-recall.ts DATA STORE */
import { buildConversation, userOf } from "../../locomo/build.js";
import { type Question, readDataset } from "../../locomo/data/dataset.js";
import { estimate, mean } from "../../locomo/score/statistics.js";
import { type Item, type Memory, openMemory } from "../../src/index.js";

const TURNS_RANKED = 200;
const CUTS = [10, 30];
/** Added to the score of a scene's turns, as a share of the gap between the first turn and the thirtieth. */
const LIFTS = [0, 0.1, 0.25, 0.5, 1];

interface Outcome {
  question: Question;
  ranked: Item[];
  inScene: Set<string>;
}

function turnIdsOf(items: readonly Item[]): string[] {
  return items.flatMap(({ sources }) => sources.map(({ turnId }) => turnId));
}

async function outcomeOf(memory: Memory, userId: string, question: Question): Promise<Outcome> {
  const { results } = await memory.search(question.text, { userId, kinds: ["turn"], limit: TURNS_RANKED });
  const { items } = await memory.scene(question.text, { userId, maxTokens: 100_000 });
  return { question, ranked: results, inScene: new Set(turnIdsOf(items)) };
}

function shareFound({ evidence }: Question, turnIds: readonly string[]): number {
  return evidence.filter((id) => turnIds.includes(id)).length / evidence.length;
}

function recallAt({ question, ranked, inScene }: Outcome, cut: number, lift: number): number {
  const gap = (ranked[0]?.score ?? 0) - (ranked.slice(0, 30).at(-1)?.score ?? 0);
  const turns = ranked.map(({ sources, score = 0 }) => {
    const id = sources[0]?.turnId ?? "";
    return { id, score: score + (inScene.has(id) ? lift * gap : 0) };
  });
  const best = turns.sort((a, b) => b.score - a.score).slice(0, cut);
  return shareFound(
    question,
    best.map(({ id }) => id),
  );
}

function cell(outcomes: readonly Outcome[], cut: number, lift: number): string {
  const recall = mean(outcomes.map((outcome) => recallAt(outcome, cut, lift))).toFixed(3);
  const gain = estimate(outcomes.map((outcome) => recallAt(outcome, cut, lift) - recallAt(outcome, cut, 0)));
  return lift === 0 || !gain ? recall : `${recall} (${gain.low.toFixed(3)} to ${gain.high.toFixed(3)})`;
}

const [data, store] = process.argv.slice(2);
if (!data || !store) throw new Error("Give the LoCoMo file, and a store to build or reuse.");
const memory = await openMemory({ store, llm: false, worker: false });
const outcomes: Outcome[] = [];
for (const conversation of (await readDataset(data)).conversations) {
  await buildConversation(memory, conversation, { extractionMode: "event", separateCalls: false });
  for (const question of conversation.questions) {
    if (question.category === "adversarial" || question.evidence.length === 0) continue;
    outcomes.push(await outcomeOf(memory, userOf(conversation), question));
  }
}
await memory.close();

const multiHop = outcomes.filter(({ question }) => question.category === "multi-hop");
console.log(
  `${outcomes.length} questions, ${multiHop.length} of them multi-hop. In brackets: the gain's 95% interval.`,
);
console.table(
  LIFTS.map((lift) => ({
    lift,
    ...Object.fromEntries(CUTS.map((cut) => [`R@${cut}`, cell(outcomes, cut, lift)])),
    "multi-hop R@30": cell(multiHop, 30, lift),
  })),
);
console.table({
  "turns behind the scene": mean(outcomes.map(({ inScene }) => inScene.size)),
  "their recall": mean(outcomes.map(({ question, inScene }) => shareFound(question, [...inScene]))),
  "recall of as many from search": mean(outcomes.map((outcome) => recallAt(outcome, outcome.inScene.size, 0))),
});
