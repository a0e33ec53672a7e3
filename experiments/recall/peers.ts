import { createRequire } from "node:module";
import { countTokens } from "../../src/language/tokens.js";

// The peers are installed in experiments/speed, apart from eventmem's own dependencies.
const load = createRequire(new URL("../speed/", import.meta.url));
const { stopwords } = load("@orama/stopwords/english") as { stopwords: string[] };

/** A turn as a context shows it. */
export interface Line {
  id: string;
  day: string;
  text: string;
}

/** Indexes the lines, and gives a function from a question to their ids, best first. */
export type Peer = (lines: Line[]) => (question: string) => string[];

const orama: Peer = (lines) => {
  const { create, insertMultiple, search } = load("@orama/orama");
  const tokenizer = { stemming: true, stopWords: stopwords };
  const index = create({ schema: { text: "string" }, components: { tokenizer } });
  insertMultiple(index, lines);
  return (term) => search(index, { term, limit: lines.length }).hits.map(({ id }: Line) => id);
};

const miniSearch: Peer = (lines) => {
  const MiniSearch = load("minisearch");
  const processTerm = (term: string): string | null =>
    stopwords.includes(term.toLowerCase()) ? null : term.toLowerCase();
  const index = new MiniSearch({ fields: ["text"], processTerm });
  index.addAll(lines);
  return (question) => index.search(question).map(({ id }: Line) => id);
};

export const PEERS: Record<string, Peer> = { Orama: orama, MiniSearch: miniSearch };

/** The ids of the best lines that fit under their date headings. One that is too long is passed over. */
export function packed(ranked: Line[], maxTokens: number): string[] {
  const days = new Set<string>();
  const ids: string[] = [];
  let room = maxTokens;
  for (const { id, day, text } of ranked) {
    const tokens = countTokens(days.has(day) ? `${text}\n` : `# ${day}\n${text}\n`);
    if (tokens > room) continue;
    room -= tokens;
    days.add(day);
    ids.push(id);
  }
  return ids;
}
