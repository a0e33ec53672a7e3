import type { Item } from "../../domain/item.js";
import { MONTHS } from "../../language/calendar.js";
import { hasSubstance } from "../../language/substance.js";
import { termOf, terms, words } from "../../language/terms.js";
import { wordSet } from "../../language/word-set.js";

const LABEL_WORDS = 3;
const READ_CHARS = 600;
const NUMBER_OR_LETTER = /^(?:\d|[a-z]$)/;
/** How and when a thing was told, which any subject shares. */
const FRAMING = wordSet(
  `asked replied says mentioned mr mrs ms one two three four five ${MONTHS.join(" ").toLowerCase()}`,
);

/** An entry's telling words by their terms, spelt as it spells them. */
function spellingsIn({ text }: Item, names: ReadonlySet<string>): Map<string, string> {
  const read = text.slice(0, READ_CHARS);
  const written = new Map(read.match(/[\p{L}\p{M}\p{N}]+/gu)?.map((piece) => [words(piece).join(" "), piece]));
  const telling = words(read).filter(
    (word) => hasSubstance(word) && !FRAMING.has(word) && !NUMBER_OR_LETTER.test(word) && !names.has(termOf(word)),
  );
  return new Map(telling.map((word) => [termOf(word), written.get(word) ?? word]));
}

interface Use {
  word: string;
  /** A fact and a relation from one turn repeat each other, so turns are counted and not entries. */
  turns: Set<string>;
}

function usesIn(entries: readonly { turn: string; spellings: Map<string, string> }[]): Map<string, Use> {
  const uses = new Map<string, Use>();
  for (const { turn, spellings } of entries) {
    for (const [term, word] of spellings)
      uses.set(term, { word, turns: (uses.get(term)?.turns ?? new Set<string>()).add(turn) });
  }
  return uses;
}

/** Names a cluster, given as places in `items`, by the words that are common in it and rare outside it. */
export function labeller(items: readonly Item[]): (members: readonly number[]) => string {
  const names = new Set(items.flatMap(({ speaker = "" }) => terms(speaker)));
  const read = items.map((item) => ({
    turn: item.sources.at(-1)?.turnId ?? item.id,
    spellings: spellingsIn(item, names),
  }));
  const everywhere = usesIn(read);
  return (members) => {
    const scored = [...usesIn(members.flatMap((at) => read[at] ?? []))].map(([term, { word, turns }]) => {
      const shareInside = turns.size / (everywhere.get(term) as Use).turns.size;
      return { word, score: (turns.size - 0.7) * Math.sqrt(shareInside) };
    });
    const best = scored.sort((a, b) => b.score - a.score).slice(0, LABEL_WORDS);
    return best.map(({ word }) => word).join(", ") || "small talk";
  };
}
