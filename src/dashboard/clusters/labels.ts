import type { Item } from "../../domain/item.js";
import { hasSubstance } from "../../language/substance.js";
import { termOf, terms, words } from "../../language/terms.js";
import { wordSet } from "../../language/word-set.js";

const LABEL_WORDS = 3;
const READ_CHARS = 600;
const NUMBER_OR_LETTER = /^(?:\d|[a-z]$)/;
const FRAMING = wordSet("asked replied says mentioned one two three four five");

/** An entry's telling words by their terms, spelt as it spells them. */
function spellingsIn({ text }: Item, names: ReadonlySet<string>): Map<string, string> {
  const read = text.slice(0, READ_CHARS);
  const written = new Map(read.match(/[\p{L}\p{M}\p{N}]+/gu)?.map((piece) => [words(piece).join(" "), piece]));
  const telling = words(read).filter(
    (word) => hasSubstance(word) && !FRAMING.has(word) && !NUMBER_OR_LETTER.test(word) && !names.has(termOf(word)),
  );
  return new Map(telling.map((word) => [termOf(word), written.get(word) ?? word]));
}

function usesIn(entries: readonly Map<string, string>[]): Map<string, { count: number; word: string }> {
  const uses = new Map<string, { count: number; word: string }>();
  for (const spellings of entries) {
    for (const [term, word] of spellings) uses.set(term, { word, count: (uses.get(term)?.count ?? 0) + 1 });
  }
  return uses;
}

/** Names a cluster, given as places in `items`, by the words that are common in it and rare outside it. */
export function labeller(items: readonly Item[]): (members: readonly number[]) => string {
  const names = new Set(items.flatMap(({ speaker = "" }) => terms(speaker)));
  const spellings = items.map((item) => spellingsIn(item, names));
  const everywhere = usesIn(spellings);
  return (members) => {
    const scored = [...usesIn(members.flatMap((at) => spellings[at] ?? []))].map(([term, { count, word }]) => ({
      word,
      score: ((count - 0.5) * count) / (everywhere.get(term)?.count ?? count),
    }));
    const best = scored.sort((a, b) => b.score - a.score).slice(0, LABEL_WORDS);
    return best.map(({ word }) => word).join(", ") || "small talk";
  };
}
