import { type Entry, isEntry, isRecallable, type MemoryRecord, type Recallable } from "../domain/records.js";
import { areAkin, rootsOf } from "../language/kinship.js";
import { terms } from "../language/terms.js";
import { BY_KIND, type Listing } from "./listing.js";
import type { RecordList } from "./record-list.js";
import { BY_CITED } from "./timeline.js";
import { QUESTION_MARK } from "./traits.js";
import type { Projection, UserView } from "./user-view.js";

/** A posting is one small integer: the record's `doc`, whether the term stands in a question, and its strength. */
const DOC_SHIFT = 5;
const IN_QUESTION = 0b10000;
const FULL_STRENGTH = 0b1111;
/** Up to this many terms, a text matches a term fully. In a longer one a term must recur to count as much. */
const ORDINARY_TERMS = 40;
const DILUTION = { perOrdinaryLength: 0.25, max: 2 };
const CLAUSE = /[^.!?\n。！？؟]+[?？؟]?/g;

export const docOfPosting = (posting: number): number => posting >>> DOC_SHIFT;
export const strengthOfPosting = (posting: number): number => (posting & FULL_STRENGTH) / FULL_STRENGTH;
export const isInQuestion = (posting: number): boolean => (posting & IN_QUESTION) !== 0;

function isRepeat(record: MemoryRecord): boolean {
  return isEntry(record) && record.madeBy === "rules" && record.cites.length > 0;
}

/** An entry by rules repeats a sentence of its turns, so while one of them lasts, it speaks for the entry. */
export function repeatsTurns(view: UserView, record: Recallable): boolean {
  return isRepeat(record) && (record as Entry).cites.some((id) => view.get(id)?.kind === "turn");
}

function hasOwnWords(record: MemoryRecord): boolean {
  return isRecallable(record) && record.kind !== "event" && !isRepeat(record);
}

function termsInQuestions(text: string): Set<string> | undefined {
  if (!QUESTION_MARK.test(text)) return undefined;
  const questions = text.match(CLAUSE)?.filter((clause) => QUESTION_MARK.test(clause.slice(-1))) ?? [];
  return new Set(terms(questions.join(" ")));
}

/** By term: the lowest bits of its posting. */
function marksOf(text: string): Map<string, number> {
  const all = terms(text);
  const marks = new Map<string, number>();
  for (const term of all) marks.set(term, (marks.get(term) ?? 0) + 1);
  const asked = termsInQuestions(text);
  const excess = Math.max(0, all.length / ORDINARY_TERMS - 1);
  const dilution = Math.min(DILUTION.max, excess * DILUTION.perOrdinaryLength);
  for (const [term, count] of marks)
    marks.set(term, (asked?.has(term) ? IN_QUESTION : 0) | Math.round((FULL_STRENGTH * count) / (count + dilution)));
  return marks;
}

function byTerms(name: string, isListed: (record: MemoryRecord) => boolean): Listing {
  const keysOf: Listing["keysOf"] = (record) => (isListed(record) ? marksOf((record as Recallable).text) : []);
  return { name, keysOf, markBits: DOC_SHIFT, groupsOf: rootsOf };
}

const BY_TERM = byTerms("term", hasOwnWords);
export const ENTRIES_BY_TERM = byTerms("term of an entry", isEntry);
const WORDED: Listing = { name: "worded", keysOf: (record) => (hasOwnWords(record) ? [""] : []) };
const EXPIRED: Listing = { name: "expired", keysOf: ({ kind, id }) => (kind === "expired" ? [id] : []) };

/** Which records hold which terms. */
export class WordIndex implements Projection {
  static readonly listings = [BY_TERM, WORDED, EXPIRED];
  /** The `doc` of each entry by rules whose turns have all expired, so that it speaks for itself. */
  readonly #outliving = new Set<number>();

  constructor(private readonly view: UserView) {
    for (const turnId of view.lists(EXPIRED).keys()) this.#checkEntriesOf(turnId);
  }

  get bytes(): number {
    return 40 * this.#outliving.size;
  }

  get docCount(): number {
    return this.view.size;
  }

  add(record: MemoryRecord, doc: number): void {
    if (record.kind === "expired") this.#checkEntriesOf(record.id);
    else if (isRepeat(record) && this.view.lists(BY_KIND).has("expired")) this.#check(doc);
  }

  remove(_: MemoryRecord, doc: number): void {
    this.#outliving.delete(doc);
  }

  postings(term: string): readonly number[] {
    const own = this.view.lists(BY_TERM).postings(term);
    if (this.#outliving.size === 0) return own;
    const ofEntries = this.view.lists(ENTRIES_BY_TERM).postings(term);
    return own.concat(ofEntries.filter((posting) => this.#outliving.has(docOfPosting(posting)))).sort((a, b) => a - b);
  }

  /** How many terms a record was the first to use. */
  newTermsOf(doc: number): number {
    return this.view.lists(BY_TERM).newKeysOf(doc);
  }

  /**
   * Every fact and relation whose text holds the term, in order of arrival. Unlike `postings`, it has those that repeat
   * their turns, and they count towards no rarity.
   */
  entriesWith(term: string): RecordList<Entry> {
    return this.view.lists<Entry>(ENTRIES_BY_TERM).records(term);
  }

  /** The terms that match this one in part. */
  variants(term: string): string[] {
    const listings = this.#outliving.size === 0 ? [BY_TERM] : [BY_TERM, ENTRIES_BY_TERM];
    const near = listings.flatMap((listing) => rootsOf(term).flatMap((root) => this.view.lists(listing).keysIn(root)));
    return [...new Set(near)].filter((other) => areAkin(term, other) && this.postings(other).length > 0).sort();
  }

  /** Inverse document frequency, scaled so that a term in one record or none has 1. */
  rarity(records: number): number {
    const size = this.view.lists(WORDED).postings("").length + this.#outliving.size;
    const idf = (count: number): number => Math.log((size + 2) / (Math.min(count, size) + 0.5));
    return records <= 1 ? 1 : idf(records) / idf(1);
  }

  #checkEntriesOf(turnId: string): void {
    for (const doc of this.view.lists(BY_CITED).postings(turnId)) this.#check(doc);
  }

  #check(doc: number): void {
    const record = this.view.at(doc) as Entry;
    if (isRepeat(record) && !repeatsTurns(this.view, record)) this.#outliving.add(doc);
  }
}
