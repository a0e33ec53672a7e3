import { countTokens } from "../../src/language/tokens.js";
import type { Turn } from "../data/dataset.js";
import type { Quoted, Retrieved } from "../retrieve/reader.js";

export interface ContextScore {
  /** `null` for no cap. */
  budget: number | null;
  /** Counted here, whatever the engine says. */
  tokens: number;
  /** The gold turns that the context cites and holds whole. */
  found: string[];
  /** The gold turns that an entry in the context was extracted from. */
  extracted: string[];
}

function citedBy(items: Quoted[], kinds: Quoted["kind"][]): Set<string> {
  const citing = items.filter(({ kind }) => kinds.includes(kind));
  return new Set(citing.flatMap(({ sources }) => sources.map(({ turnId }) => turnId)));
}

export function isOverBudget({ tokens, budget }: Pick<ContextScore, "tokens" | "budget">): boolean {
  return budget !== null && tokens > budget;
}

/** A summary or an event cites many turns for few tokens, so its citations never count. */
export function scoreContext({ context, items }: Retrieved, gold: Turn[], budget: number | null): ContextScore {
  const size = { budget, tokens: countTokens(context) };
  if (isOverBudget(size)) return { ...size, found: [], extracted: [] };
  const cited = citedBy(items, ["turn", "fact", "relation"]);
  const drawnOn = citedBy(items, ["fact", "relation"]);
  return {
    ...size,
    found: gold.filter(({ id, text }) => cited.has(id) && context.includes(text.trim())).map(({ id }) => id),
    extracted: gold.filter(({ id }) => drawnOn.has(id)).map(({ id }) => id),
  };
}
