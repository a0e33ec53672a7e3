import type { Entry, MemoryEvent } from "../domain/records.js";
import { momentSaid } from "../domain/time.js";
import { dayOfMoment, MONTHS, spellDay } from "../language/calendar.js";
import { countShared, subjectTerms } from "../language/substance.js";
import { terms } from "../language/terms.js";
import type { EventWithEntries, Synthesis, SynthesisRequest, Synthesizer } from "../ports/synthesizer.js";

/** An entry as a candidate for the summary. */
interface Point {
  entry: Entry;
  from: EventWithEntries;
  /** What it is about, apart from who and when. */
  terms: ReadonlySet<string>;
  words: number;
}

const WINDOW_WORDS = 85;
const SEED_WORDS = 45;
const MAX_SEEDS = 3;
/** A point that shares this much of its terms with one already chosen says the same thing. */
const REPEAT_OVERLAP = 0.6;
const MIN_SHARED_TERMS = 2;
const IS_EXCHANGE = /^[^"]{1,80} asked: "/;
const FRAME_TERMS = terms(
  `${MONTHS.join(" ")} asked replied user assistant weekend evening afternoon two three four five`,
);

/** Scripts without spaces take about two characters for a word. */
function countWords(text: string): number {
  return text.split(" ").length + Math.floor((text.match(/[\u3040-\u9fff]/g)?.length ?? 0) / 2);
}

function pointsOf(events: readonly EventWithEntries[]): Point[] {
  return events.flatMap((from) => {
    const frame = new Set([...FRAME_TERMS, ...terms(from.event.participants.join(" "))]);
    return from.entries.map((entry) => {
      const about = [...subjectTerms(entry.text)].filter((term) => !frame.has(term) && !/^\d+$/.test(term));
      return { entry, from, terms: new Set(about), words: countWords(entry.text) };
    });
  });
}

/** A question with its answer reads badly in prose, and the answer is usually a fact as well. */
function statementsOf(events: readonly EventWithEntries[]): Point[] {
  const points = pointsOf(events);
  const statements = points.filter(({ entry }) => !IS_EXCHANGE.test(entry.text));
  return statements.length > 0 ? statements : points;
}

function repeats(point: Point, chosen: readonly Point[]): boolean {
  return chosen.some((other) => {
    const fewest = Math.min(point.terms.size, other.terms.size);
    return (
      other.entry.text === point.entry.text ||
      (fewest > 0 && countShared(point.terms, other.terms) / fewest >= REPEAT_OVERLAP)
    );
  });
}

/** The best points that fit. The first is taken whatever its length, so that no summary is empty. */
function chooseOwn(points: readonly Point[]): Point[] {
  const uses = new Map<string, number>();
  for (const point of points) for (const term of point.terms) uses.set(term, (uses.get(term) ?? 0) + 1);
  const merit = ({ entry, terms: about }: Point): number => {
    const echoes = [...about].filter((term) => (uses.get(term) ?? 0) > 1).length;
    return entry.importance + 0.04 * Math.min(4, echoes) - (entry.text.includes('"') ? 0.1 : 0);
  };
  const ranked = points.map((point) => ({ point, merit: merit(point) })).sort((a, b) => b.merit - a.merit);
  const chosen: Point[] = [];
  let room = WINDOW_WORDS;
  for (const { point } of ranked) {
    if (chosen.length > 0 && (point.words > room || repeats(point, chosen))) continue;
    chosen.push(point);
    room -= point.words;
  }
  return points.filter((point) => chosen.includes(point));
}

/** Seeds are the nearest events, however far that is. One is related only if it shares its words with a chosen point. */
function chooseRelated(seeds: readonly EventWithEntries[], own: readonly Point[]): Point[] {
  const ranked = pointsOf(seeds)
    .filter(({ entry }) => !IS_EXCHANGE.test(entry.text))
    .map((point) => ({ point, shared: Math.max(0, ...own.map((mine) => countShared(point.terms, mine.terms))) }))
    .filter(
      ({ point, shared }) =>
        shared >= MIN_SHARED_TERMS || (shared > 0 && point.entry.importance >= 0.5 && isEchoed(point, own)),
    )
    .sort((a, b) => b.shared + b.point.entry.importance - (a.shared + a.point.entry.importance));
  const chosen: Point[] = [];
  let room = SEED_WORDS;
  for (const { point } of ranked) {
    const isSaid = own.some(({ entry }) => entry.text === point.entry.text) || repeats(point, chosen);
    if (chosen.length === MAX_SEEDS || isSaid || point.words > room || chosen.some(({ from }) => from === point.from))
      continue;
    chosen.push(point);
    room -= point.words + 5;
  }
  return chosen;
}

/** Whether a point's whole event, and not that one sentence alone, has words in common with the window. */
function isEchoed({ from }: Point, own: readonly Point[]): boolean {
  const theirs = new Set(pointsOf([from]).flatMap((point) => [...point.terms]));
  return countShared(new Set(own.flatMap((point) => [...point.terms])), theirs) >= MIN_SHARED_TERMS;
}

function dayOf(event: MemoryEvent): string | undefined {
  const said = momentSaid(event);
  return said && spellDay(dayOfMoment(said));
}

function isBefore(a: MemoryEvent, b: MemoryEvent): boolean {
  return a.saidAt === undefined || b.saidAt === undefined || a.saidAt === b.saidAt
    ? a.seq < b.seq
    : a.saidAt < b.saidAt;
}

/** Sentences under their labels, with a label written only where it changes. */
function labelled(sentences: readonly { label: string; text: string }[]): string {
  return sentences
    .map(({ label, text }, at) => (label === sentences[at - 1]?.label ? text : `${label}${text}`))
    .join(" ");
}

function ownLabel(event: MemoryEvent): string {
  const day = dayOf(event);
  return day ? `On ${day}: ` : "";
}

function seedLabel(event: MemoryEvent, first: MemoryEvent): string {
  const day = dayOf(event);
  return `${isBefore(event, first) ? "Earlier" : "Later"}${day ? `, on ${day}` : ""}: `;
}

function summarize({ window, seeds }: SynthesisRequest): Synthesis {
  const own = chooseOwn(statementsOf(window));
  const first = own[0]?.from.event;
  if (!first)
    return {
      text: labelled(window.slice(0, 8).map(({ event }) => ({ label: ownLabel(event), text: `${event.text}.` }))),
      seeds: [],
    };
  const related = chooseRelated(seeds, own).sort((a, b) => (isBefore(a.from.event, b.from.event) ? -1 : 1));
  const text = labelled([
    ...own.map(({ entry, from }) => ({ label: ownLabel(from.event), text: entry.text })),
    ...related.map(({ entry, from }) => ({ label: seedLabel(from.event, first), text: entry.text })),
  ]);
  return { text, seeds: related.map(({ from }) => from) };
}

/** Summaries with no model: the window's weightiest entries in order, then what other events add to them. */
export const ruleSynthesizer: Synthesizer = {
  madeBy: "rules",
  synthesize: async (request) => summarize(request),
};
