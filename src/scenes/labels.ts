import type { Entry } from "../domain/records.js";
import { words } from "../language/terms.js";
import { speakerTerms, tellingTerm, wordsOf } from "./entry-words.js";

const LABEL_WORDS = 3;
const MEMBERS_READ = 40;
const BACKGROUND_READ = 600;

interface Use {
  /** In how many entries. */
  count: number;
  /** Its first use. */
  word: string;
  entry: Entry;
}

/** The word as its entry writes it, with its capital and accents. */
function spellingOf({ word, entry }: Use): string {
  const written = entry.text.match(/[\p{L}\p{M}\p{N}]+/gu)?.find((piece) => words(piece).join(" ") === word);
  return written ?? word;
}

/** Names scenes by the words that are common in them and rare among the other entries. */
export class Labeller {
  readonly #names: Set<string>;
  readonly #background: Map<string, Use>;
  readonly #backgroundSize: number;

  constructor(entries: readonly Entry[]) {
    const stride = Math.ceil(entries.length / BACKGROUND_READ);
    const read = entries.filter((_, at) => at % stride === 0);
    this.#names = speakerTerms(entries);
    this.#background = this.#usesIn(read);
    this.#backgroundSize = read.length;
  }

  label(members: readonly Entry[]): string {
    const read = members.slice(0, MEMBERS_READ);
    const uses = [...this.#usesIn(read)].map(([term, use]) => {
      const everywhere = (this.#background.get(term)?.count ?? 0) + 1;
      return { ...use, score: (use.count - 0.7) * Math.log(1 + this.#backgroundSize / everywhere) ** 1.5 };
    });
    const best = uses.sort((a, b) => b.score - a.score).slice(0, LABEL_WORDS);
    return best.map(spellingOf).join(", ") || "small talk";
  }

  #usesIn(entries: readonly Entry[]): Map<string, Use> {
    const uses = new Map<string, Use>();
    for (const entry of entries) {
      for (const [term, word] of new Map(wordsOf(entry).map((word) => [tellingTerm(word, this.#names), word]))) {
        if (term === undefined) continue;
        const use = uses.get(term) ?? { count: 0, word, entry };
        if (use.count++ === 0) uses.set(term, use);
      }
    }
    return uses;
  }
}
