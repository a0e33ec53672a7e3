import type { Entry } from "../domain/records.js";
import { MONTHS } from "../language/calendar.js";
import { countShared, subjectTerms } from "../language/substance.js";
import { termOf, terms, words } from "../language/terms.js";
import { isFiniteVerb } from "../language/verbs.js";
import type { EventWithEntries } from "../ports/synthesizer.js";

/** An entry as a candidate for the summary. */
interface Point {
  entry: Entry;
  from: EventWithEntries;
  /** What it is about, apart from who and when. */
  terms: ReadonlySet<string>;
  /** The same without verbs, which unrelated events share too easily. */
  things: ReadonlySet<string>;
  words: number;
}

const SUMMARY_WORDS = 130;
const WINDOW_WORDS = 80;
const LABEL_WORDS = 5;
const WEIGHTY = 0.5;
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

function isVerb(word: string): boolean {
  return word.endsWith("ing") || isFiniteVerb(word);
}

function pointsOf(events: readonly EventWithEntries[]): Point[] {
  return events.flatMap((from) => {
    const frame = new Set([...FRAME_TERMS, ...terms(from.event.participants.join(" "))]);
    return from.entries.map((entry) => {
      const about = [...subjectTerms(entry.text)].filter((term) => !frame.has(term) && !/^\d+$/.test(term));
      const verbs = new Set(words(entry.text).filter(isVerb).map(termOf));
      const things = new Set(about.filter((term) => !verbs.has(term)));
      return { entry, from, terms: new Set(about), things, words: countWords(entry.text) };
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
export function chooseOwn(window: readonly EventWithEntries[]): Point[] {
  const points = statementsOf(window);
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

function namesIn({ entry, things }: Point): Set<string> {
  const names = entry.text.match(/(?<=[a-z,] )\p{Lu}\p{L}+/gu) ?? [];
  return new Set(terms(names.join(" ")).filter((term) => things.has(term)));
}

function allTerms(points: readonly Point[]): Set<string> {
  return new Set(points.flatMap((point) => [...point.terms]));
}

/**
 * Seeds are the nearest events, however far that is, so one counts only if it speaks of the same things as the window:
 * two of them in one entry, or one in a weighty entry, if it is a name or its event has another.
 */
function relatedPoints(seed: EventWithEntries, own: readonly Point[]): { point: Point; merit: number }[] {
  const points = pointsOf([seed]).filter(({ entry }) => !IS_EXCHANGE.test(entry.text));
  const isEchoed = countShared(allTerms(own), allTerms(points)) >= MIN_SHARED_TERMS;
  const ownNames = new Set(own.flatMap((point) => [...namesIn(point)]));
  return points.flatMap((point) => {
    const shared = Math.max(...own.map((mine) => countShared(point.things, mine.things)));
    const isSupported = isEchoed || countShared(namesIn(point), ownNames) > 0;
    const isRelated = shared >= MIN_SHARED_TERMS || (shared > 0 && isSupported && point.entry.importance >= WEIGHTY);
    const isSaid = own.some(({ entry }) => entry.text === point.entry.text);
    return isRelated && !isSaid ? [{ point, merit: shared + point.entry.importance }] : [];
  });
}

/** The best point of each related seed, while there is room. */
export function chooseRelated(seeds: readonly EventWithEntries[], own: readonly Point[]): Point[] {
  const ranked = seeds.flatMap((seed) => relatedPoints(seed, own)).sort((a, b) => b.merit - a.merit);
  const chosen: Point[] = [];
  let room = own.reduce((left, { words }) => left - words, SUMMARY_WORDS - LABEL_WORDS);
  for (const { point } of ranked) {
    const isNew = !repeats(point, chosen) && chosen.every(({ from }) => from !== point.from);
    if (chosen.length === MAX_SEEDS || !isNew || point.words + LABEL_WORDS > room) continue;
    chosen.push(point);
    room -= point.words + LABEL_WORDS;
  }
  return chosen;
}
