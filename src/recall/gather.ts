import { isEntry, type Recallable } from "../domain/records.js";
import type { UserView } from "../view/user-view.js";
import { bestDocs } from "./best.js";
import type { Cues } from "./cues.js";
import type { Meaning } from "./meanings.js";
import type { Question } from "./question.js";
import type { Place, Timeline } from "./timeline.js";
import { repeatsTurns, type WordIndex } from "./word-index.js";
import type { WordMatches } from "./word-matches.js";

/** Of the best matches, this share brings its neighbours along. */
const SPREADING_SHARE = 0.3;
const NEIGHBOUR_REACH = { before: 2, after: 4 };
/** In units of one unique term. */
const SEED_BONUS = { speaker: 0.4, date: 0.8 };
const DAYS_TOLD_AFTER = 10;
const LIFTING_SUMMARIES = 4;

/** Everything that is known of one query before ranking. */
export interface Search {
  view: UserView;
  timeline: Timeline;
  index: WordIndex;
  question: Question;
  cues: Cues;
  words: WordMatches;
  meanings: readonly Meaning[];
  /** How many records each way of finding them may bring. */
  breadth: number;
  /** Nothing else may be a candidate or add to one's score. */
  admits(doc: number): boolean;
}

/** The records worth scoring, by `doc`, and what has been found out about them on the way. */
export interface Gathered {
  docs: Set<number>;
  /** The best matches by words, best first. */
  wordSeeds: number[];
  /** By `doc`. A turn has the best of its own and its entries'. */
  closeness: Float32Array;
  /** How well the best summary that covers a turn matches. */
  lifts: Map<number, number>;
}

function citedDocs({ timeline }: Search, record: Recallable): number[] {
  return record.kind === "turn" ? [] : record.cites.flatMap((id) => timeline.placeOf(id)?.doc ?? []);
}

function seedsByWords({ words, timeline, cues, breadth, admits }: Search): number[] {
  const promise = (doc: number): number => {
    const place = timeline.places[doc];
    if (!place) return words.total(doc) + SEED_BONUS.speaker;
    const bonus = (cues.saidByThem(place) ? SEED_BONUS.speaker : 0) + SEED_BONUS.date * cues.saidSoonAfter(place.day);
    return words.total(doc) + bonus;
  };
  return bestDocs(words.docs, breadth, promise, admits);
}

/** Fills in `closeness`, and gives the records that have some, nearest first. */
function seedsByMeaning(search: Search, closeness: Float32Array): number[] {
  const { view, timeline, meanings, admits } = search;
  const seeds: number[] = [];
  for (const meaning of meanings) {
    const doc = timeline.docOf(meaning.recordId);
    if (doc === undefined || !admits(doc)) continue;
    const record = view.records[doc] as Recallable;
    for (const one of isEntry(record) ? [doc, ...citedDocs(search, record)] : [doc]) {
      if (closeness[one] === 0) seeds.push(one);
      closeness[one] = Math.max(closeness[one] as number, meaning.closeness);
    }
  }
  return seeds;
}

/** A turn is searchable before it is embedded. Until then its words stand in for its vector. */
function coverForMissingVectors({ view, words }: Search, wordSeeds: number[], closeness: Float32Array): void {
  const table = view.vectors.entries;
  if (table.size === 0) return;
  for (const doc of wordSeeds) {
    const record = view.records[doc] as Recallable;
    if (closeness[doc] !== 0 || record.kind === "summary" || table.get(record.id)) continue;
    closeness[doc] = words.total(doc) / words.perfect;
  }
}

/** Turns said on or soon after the days asked about. */
function seedsByDate({ timeline, cues, breadth, admits }: Search): number[] {
  if (cues.days.length === 0) return [];
  const days = [...timeline.byDay].filter(([day]) =>
    cues.days.some(({ from, to }) => day >= from && day <= to + DAYS_TOLD_AFTER),
  );
  const promise = (doc: number): number => {
    const place = timeline.places[doc] as Place;
    return Number(cues.tellsOfThen(place.turn.dates)) + cues.saidSoonAfter(place.day) + Number(cues.saidByThem(place));
  };
  const docs: number[] = [];
  for (const [, places] of days) for (const { doc } of places) docs.push(doc);
  return bestDocs(docs, breadth, promise, admits);
}

/** Where little else matches, what the people asked about have lately said of themselves is the best guess. */
function seedsBySpeaker({ timeline, question, breadth, admits }: Search): number[] {
  const speakers = question.role ? [question.role] : question.speakers;
  const docs = speakers.flatMap((name) =>
    (timeline.bySpeaker.get(name) ?? []).slice(-5 * breadth).map(({ doc }) => doc),
  );
  const promise = (doc: number): number => {
    const { traits } = timeline.places[doc] as Place;
    return traits.personal + traits.names;
  };
  return bestDocs(docs, breadth, promise, admits);
}

function addNeighbours({ timeline, admits }: Search, docs: Set<number>, doc: number): void {
  for (const side of ["before", "after"] as const) {
    let near = timeline.places[doc]?.[side];
    for (let steps = 0; near && steps < NEIGHBOUR_REACH[side]; near = near[side], steps++) {
      if (admits(near.doc)) docs.add(near.doc);
    }
  }
}

/** Adds the summaries that match best, and gives the turns of the events that they cover. */
function liftBySummaries(search: Search, docs: Set<number>, closeness: Float32Array): Map<number, number> {
  const { view, timeline, words, question, admits } = search;
  const match = (doc: number): number => (words.total(doc) / (words.perfect || 1) + (closeness[doc] as number)) / 2;
  const lifts = new Map<number, number>();
  const matches = (doc: number): boolean => (question.broad || match(doc) > 0) && admits(doc);
  for (const doc of bestDocs(timeline.summaries, LIFTING_SUMMARIES, match, matches)) {
    docs.add(doc);
    const summary = view.records[doc];
    for (const id of summary?.kind === "summary" ? summary.eventIds : []) {
      const event = view.get(id);
      for (const turn of event?.kind === "event" ? citedDocs(search, event) : []) {
        if (!lifts.has(turn) && lifts.size < 2 * search.breadth) lifts.set(turn, match(doc));
      }
    }
  }
  return lifts;
}

/** A bounded set of candidates: the best matches of each kind, and what lies around the very best. */
export function gather(search: Search): Gathered {
  const { view, breadth, admits } = search;
  const closeness = new Float32Array(search.timeline.places.length);
  const wordSeeds = seedsByWords(search);
  const meaningSeeds = seedsByMeaning(search, closeness);
  const docs = new Set([...wordSeeds, ...meaningSeeds, ...seedsByDate(search)]);
  const spreading = Math.ceil(breadth * SPREADING_SHARE);
  for (const doc of [...wordSeeds.slice(0, spreading), ...meaningSeeds.slice(0, spreading)]) {
    addNeighbours(search, docs, doc);
    const record = view.records[doc] as Recallable;
    if (isEntry(record)) for (const turn of citedDocs(search, record)) docs.add(turn);
  }
  if (meaningSeeds.length > 0) coverForMissingVectors(search, wordSeeds, closeness);
  else for (const doc of seedsBySpeaker(search)) docs.add(doc);
  const lifts = liftBySummaries(search, docs, closeness);
  for (const doc of lifts.keys()) docs.add(doc);
  for (const doc of docs) if (!admits(doc) || repeatsTurns(view, view.records[doc] as Recallable)) docs.delete(doc);
  return { docs, wordSeeds, closeness, lifts };
}
