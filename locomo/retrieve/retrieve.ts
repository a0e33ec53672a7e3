import type { Memory } from "../../src/index.js";
import { askedAt, type Conversation, type Question, type Turn } from "../data/dataset.js";
import { hasTokenCap, type Preset } from "../presets.js";
import { type ContextScore, scoreContext } from "../score/evidence.js";
import type { Setup } from "../setup.js";
import { lineOf, type Reader } from "./reader.js";
import { openReader } from "./readers.js";

const BUDGETS = [500, 1000, 2000, 4000];
const TOP_TURNS = 10;

export interface Retrieval {
  conversationId: string;
  question: Question;
  askedAt: string;
  /** At the answering budget. */
  context: string;
  /** The ids of the turns in `context`, and its other lines. */
  shown: { turns: string[]; derived: string[] };
  latencyMs: number;
  /** One for each budget, smallest first. */
  scores: ContextScore[];
  topTurns?: string[];
}

/** `null` stands for no cap. */
function budgetsOf(preset: Preset, maxTokens: number): (number | null)[] {
  return hasTokenCap(preset) ? [...new Set([...BUDGETS, maxTokens])].sort((a, b) => a - b) : [null];
}

async function retrieveOne(
  { options: { maxTokens } }: Setup,
  preset: Preset,
  reader: Reader,
  conversation: Conversation,
  question: Question,
): Promise<Retrieval> {
  const gold: Turn[] = conversation.turns.filter(({ id }) => question.evidence.includes(id));
  const startedAt = performance.now();
  const main = await reader.context(question.text, maxTokens);
  const latencyMs = performance.now() - startedAt;
  const scores: ContextScore[] = [];
  for (const budget of budgetsOf(preset, maxTokens)) {
    const retrieved = budget === null || budget === maxTokens ? main : await reader.context(question.text, budget);
    scores.push(scoreContext(retrieved, gold, budget));
  }
  return {
    conversationId: conversation.id,
    question,
    askedAt: askedAt(conversation),
    context: main.context,
    shown: {
      turns: main.items.flatMap(({ kind, sources }) => (kind === "turn" ? sources.map(({ turnId }) => turnId) : [])),
      derived: main.items.filter(({ kind }) => kind !== "turn").map(lineOf),
    },
    latencyMs,
    scores,
    topTurns: await reader.bestTurns?.(question.text, TOP_TURNS),
  };
}

/** Nothing of this stage is kept between runs, so its figures are always those of the code at hand. */
export async function retrieve(setup: Setup, preset: Preset, memory?: Memory): Promise<Retrieval[]> {
  const retrievals: Retrieval[] = [];
  for (const conversation of setup.dataset.conversations) {
    const { id, turns, questions } = conversation;
    setup.options.onStatus(`Retrieving: ${id}, ${questions.length} questions`);
    const reader = await openReader(setup, preset, conversation, memory);
    // Loads the indexes and the models, which would otherwise be timed as part of the first question.
    await reader.context((turns[0] as Turn).text.trim().slice(0, 200), setup.options.maxTokens);
    for (const question of questions) retrievals.push(await retrieveOne(setup, preset, reader, conversation, question));
  }
  return retrievals;
}
