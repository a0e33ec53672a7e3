import { isEntry, type Recallable } from "../../domain/records.js";
import type { Found } from "../matching/find.js";
import type { Ranked } from "../ranking/rank.js";

/** A speaker's name, the line break and a share of a date heading. */
const LINE_OVERHEAD_TOKENS = 8;
/** Past both of these, nothing further down the ranking is worth its tokens. */
const ENOUGH = { offers: 120, budgets: 3 };
const LONG_TOKENS = 200;
const EXCERPT_TOKENS = 90;
/** How much of a long turn's worth its best stretch holds. */
const EXCERPT_WORTH = 0.4;
/** What is left of an entry's worth when its turns hold the same words of the question. */
const RETOLD_WORTH = 0.15;

/** One way to spend tokens on a record: on all of it, or on an excerpt. */
export interface Offer {
  record: Recallable;
  excerptTokens: number | undefined;
  /** That the record is the evidence. */
  likelihood: number;
  worthPerToken: number;
}

function onlyRetells({ view, timeline, words }: Found, record: Recallable): boolean {
  if (!isEntry(record)) return false;
  const doc = view.docOf(record.id) as number;
  return (timeline.cited[doc] as number[]).some((turn) => words.total(turn) >= words.total(doc));
}

/** Best value first. Scores are fitted as log odds, so their softmax is each record's chance of being the evidence. */
export function offersOf(found: Found, ranked: readonly Ranked[], maxTokens: number): Offer[] {
  const top = ranked[0]?.score ?? 0;
  const total = ranked.reduce((sum, { score }) => sum + Math.exp(score - top), 0);
  const offers: Offer[] = [];
  let offeredTokens = 0;
  for (const { record, score } of ranked) {
    if (offers.length >= ENOUGH.offers && offeredTokens >= ENOUGH.budgets * maxTokens) break;
    offeredTokens += Math.min(record.tokens, LONG_TOKENS);
    const likelihood = (Math.exp(score - top) / total) * (onlyRetells(found, record) ? RETOLD_WORTH : 1);
    const offer = (worth: number, tokens: number, excerptTokens?: number): void => {
      offers.push({
        record,
        excerptTokens,
        likelihood,
        worthPerToken: (likelihood * worth) / (tokens + LINE_OVERHEAD_TOKENS),
      });
    };
    if (record.tokens <= LONG_TOKENS) {
      offer(1, record.tokens);
    } else {
      offer(EXCERPT_WORTH, EXCERPT_TOKENS, EXCERPT_TOKENS);
      offer(1 - EXCERPT_WORTH, record.tokens - EXCERPT_TOKENS);
    }
  }
  return offers.sort((a, b) => b.worthPerToken - a.worthPerToken);
}
