import { MemoryError } from "../../src/domain/memory-error.js";
import type { Embedder, Item, Memory } from "../../src/index.js";
import { countTokens } from "../../src/language/tokens.js";
import { userOf } from "../build.js";
import { askedAt, type Conversation, type Turn } from "../data/dataset.js";
import type { Preset } from "../presets.js";
import type { Setup } from "../setup.js";
import { bm25Ranker, cosineRanker, type Ranker } from "./plain-rankers.js";
import { asQuoted, headingOf, lineOf, type Quoted, type Reader, type Retrieved, rendered } from "./reader.js";

export const PAPER_ENTRIES = 60;
export const PAPER_SUMMARIES = 5;

/** Recall carries on without a model that fails, but then it is not the preset that is being measured. */
function undegraded<Result extends { warnings?: string[] }>(result: Result): Result {
  if (!result.warnings?.length) return result;
  throw new MemoryError({
    code: "PROVIDER_UNAVAILABLE",
    problem: `Recall had to do without one of its parts. ${result.warnings[0]}`,
    remedy: "No figure was written. The same command resumes.",
  });
}

function recallReader(memory: Memory, options: Omit<Parameters<Memory["recall"]>[1], "maxTokens">): Reader {
  return {
    context: async (question, maxTokens) => undegraded(await memory.recall(question, { ...options, maxTokens })),
    async bestTurns(question: string, limit: number): Promise<string[]> {
      const { results } = undegraded(await memory.search(question, { ...options, kinds: ["turn"], limit }));
      return results.flatMap(({ sources }) => sources.map(({ turnId }) => turnId));
    },
  };
}

/** Takes turns best first while they fit, passing over those that do not. */
function packingReader(turns: Turn[], rank: Ranker): Reader {
  const items = turns.map(asQuoted);
  const lineTokens = items.map((item) => countTokens(`${lineOf(item)}\n`));
  const headingTokens = countTokens(`${headingOf(items[0] as Quoted)}\n`);
  let latest: { question: string; order: number[] } | undefined;
  const orderFor = async (question: string): Promise<number[]> => {
    if (latest?.question !== question) latest = { question, order: await rank(question) };
    return latest.order;
  };
  return {
    async context(question: string, maxTokens: number): Promise<Retrieved> {
      const headings = new Set<string>();
      const taken = new Set<number>();
      let room = maxTokens;
      for (const at of await orderFor(question)) {
        const heading = headingOf(items[at] as Quoted);
        const tokens = (lineTokens[at] as number) + (headings.has(heading) ? 0 : headingTokens);
        if (tokens > room) continue;
        room -= tokens;
        headings.add(heading);
        taken.add(at);
      }
      return rendered(items.filter((_, at) => taken.has(at)));
    },
    bestTurns: async (question, count) =>
      (await orderFor(question)).slice(0, count).map((at) => (turns[at] as Turn).id),
  };
}

async function listAll(memory: Memory, userId: string, kind: Item["kind"]): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await memory.list({ userId, kind, cursor });
    items.push(...page.results);
    cursor = page.cursor;
  } while (cursor);
  return items;
}

/** Ranks by plain cosine, as the paper does: `search` would add speakers, dates and neighbours. */
async function paperReader(memory: Memory, userId: string, embedder: Embedder): Promise<Reader> {
  const items: Item[] = [];
  for (const kind of ["fact", "relation", "summary"] as const) items.push(...(await listAll(memory, userId, kind)));
  const rank = await cosineRanker(
    items.map(({ text }) => text),
    embedder,
  );
  return {
    async context(question: string): Promise<Retrieved> {
      const nearest = (await rank(question)).map((at) => items[at] as Item);
      return rendered([
        ...nearest.filter(({ kind }) => kind !== "summary").slice(0, PAPER_ENTRIES),
        ...nearest.filter(({ kind }) => kind === "summary").slice(0, PAPER_SUMMARIES),
      ]);
    },
  };
}

/** `memory` is the preset's store, where it builds one. */
export async function openReader(
  setup: Setup,
  preset: Preset,
  conversation: Conversation,
  memory?: Memory,
): Promise<Reader> {
  const { turns } = conversation;
  const userId = userOf(conversation);
  const lines = turns.map((turn) => lineOf(asQuoted(turn)));
  switch (preset.reader) {
    case "recall": {
      const { match, effort = setup.options.effort } = preset;
      return recallReader(memory as Memory, { userId, match, effort, now: askedAt(conversation) });
    }
    case "paper":
      return paperReader(memory as Memory, userId, setup.embedder as Embedder);
    case "bm25":
      return packingReader(turns, bm25Ranker(lines));
    case "dense":
      return packingReader(turns, await cosineRanker(lines, setup.embedder as Embedder));
    case "full": {
      const whole = rendered(turns.map(asQuoted));
      return { context: async () => whole };
    }
  }
}
