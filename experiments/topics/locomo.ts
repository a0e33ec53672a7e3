import { askedAt, type Conversation, type Question, readDataset } from "../../locomo/data/dataset.js";
import { type Item, type Memory, openMemory } from "../../src/index.js";

const LIMIT = 10;
const POOL = 50;
/** What a turn in a chosen branch gains, on the scale of search scores. */
const BONUSES = [0.25, 0.5, 1, 2];
const userId = "reader";

function turnIdOf({ sources }: Item): string {
  return sources[0]?.turnId ?? "";
}

function recallOf(results: readonly Item[], { evidence }: Question): number {
  const found = new Set(results.slice(0, LIMIT).map(turnIdOf));
  return evidence.filter((id) => found.has(id)).length / evidence.length;
}

async function turnsUnder(memory: Memory, topic: string): Promise<string[]> {
  const { results } = await memory.topics({ userId, topic, items: 1000 });
  return results.flatMap(({ items = [] }) => items.flatMap(({ sources }) => sources.map(({ turnId }) => turnId)));
}

async function marksFor(memory: Memory, question: Question, now: string): Promise<Record<string, number>> {
  const options = { userId, now, kinds: ["turn" as const] };
  const { results: flat } = await memory.search(question.text, { ...options, limit: POOL });
  const focused = await memory.search(question.text, { ...options, limit: LIMIT, focus: true, explain: true });
  const chosen = focused.trace?.route?.branches.filter((branch) => branch.chosen) ?? [];
  const routed = new Set((await Promise.all(chosen.map(({ topic }) => turnsUnder(memory, topic)))).flat());
  const withBonus = (bonus: number): Item[] => {
    const score = (item: Item): number => (item.score ?? 0) + (routed.has(turnIdOf(item)) ? bonus : 0);
    return flat.toSorted((a, b) => score(b) - score(a));
  };
  return {
    "search, as shipped": recallOf(flat, question),
    ...Object.fromEntries(BONUSES.map((bonus) => [`topic signal of ${bonus}`, recallOf(withBonus(bonus), question)])),
    focus: recallOf(focused.results, question),
  };
}

async function marksIn(conversation: Conversation): Promise<Record<string, number>[]> {
  const memory = await openMemory({ store: ":memory:", embedder: false, worker: false });
  await memory.add(
    conversation.turns.map(({ id, speaker, text, at }) => ({ id, speaker, content: text, at })),
    { userId },
  );
  await memory.flush({ userId });
  const marks: Record<string, number>[] = [];
  for (const question of conversation.questions) {
    if (question.evidence.length === 0 || question.category === "adversarial") continue;
    marks.push(await marksFor(memory, question, askedAt(conversation)));
  }
  await memory.close();
  return marks;
}

const [path] = process.argv.slice(2);
if (!path) throw new Error("Give the path of LoCoMo's JSON file.");
const { conversations } = await readDataset(path);
const marks: Record<string, number>[] = [];
for (const conversation of conversations) marks.push(...(await marksIn(conversation)));
console.log(`${conversations.length} conversations, ${marks.length} questions\n\n| Search | R@${LIMIT} |\n|---|---|`);
for (const way of Object.keys(marks[0] ?? {})) {
  console.log(`| ${way} | ${(marks.reduce((sum, one) => sum + (one[way] as number), 0) / marks.length).toFixed(3)} |`);
}
