import { isEntry, type MemoryRecord, type Turn } from "../domain/records.js";
import { words } from "../language/terms.js";
import { DocMap } from "./doc-map.js";
import { BY_KIND, type Listing } from "./listing.js";
import type { Lists } from "./lists.js";
import { dayOf, type Outline } from "./outlines.js";
import { Place } from "./place.js";
import { Sittings } from "./sittings.js";
import type { Projection, UserView } from "./user-view.js";

export { dayOf, type Place };

const ROLES = new Set(["user", "assistant", "tool"]);
const NONE: readonly number[] = [];
const PLACE_BYTES = 250;
const PLACES_KEPT = 200_000;
const CITING_BYTES = 100;
const CITING_KEPT = 100_000;

function citesOf(record: MemoryRecord): readonly string[] {
  return record.kind === "event" || isEntry(record) ? record.cites : [];
}

function ofTurns(name: string, keysOf: (turn: Turn) => string[]): Listing {
  return { name, keysOf: (record) => (record.kind === "turn" ? keysOf(record) : []) };
}

export const BY_CITED: Listing = { name: "cited", keysOf: citesOf };
const BY_CONVERSATION = ofTurns("conversation", ({ conversationId }) => [conversationId]);
const BY_SPEAKER = ofTurns("speaker", ({ speaker }) => [speaker.toLowerCase()]);
const BY_DAY = ofTurns("day", (turn) => (turn.saidAt === undefined ? [] : [String(dayOf(turn))]));

/** The structure of a user's turns: their order, sittings, days and speakers. Get it with `timelineOf`. */
export class Timeline implements Projection {
  static readonly listings = [BY_CITED, BY_CONVERSATION, BY_SPEAKER, BY_DAY];
  /** By name in lower case. */
  readonly bySpeaker: Lists<Turn>;
  readonly sittings: Sittings;
  /** By `doc`, with `null` for a record that is no turn. */
  readonly #places = new DocMap<Place | null>(PLACES_KEPT);
  /** A turn is stored before anything that cites it, so only a removal changes these. */
  readonly #citedTurns = new DocMap<readonly number[]>(CITING_KEPT);
  #nameParts: Map<string, string[]> | undefined;

  constructor(readonly view: UserView) {
    this.bySpeaker = view.lists(BY_SPEAKER);
    this.sittings = new Sittings(
      (conversationId) => view.lists(BY_CONVERSATION).postings(conversationId),
      (doc) => view.table.outlineAt(doc) as Outline,
    );
  }

  get bytes(): number {
    return this.sittings.bytes + this.#places.size * PLACE_BYTES + this.#citedTurns.size * CITING_BYTES;
  }

  /** The `doc` of each summary. */
  get summaries(): readonly number[] {
    return this.view.lists(BY_KIND).postings("summary");
  }

  /** The folded words of each speaker's name. Those who go by their role alone have none. */
  get nameParts(): ReadonlyMap<string, string[]> {
    this.#nameParts ??= new Map(
      this.bySpeaker.keys().flatMap((speaker) => (ROLES.has(speaker) ? [] : [[speaker, words(speaker)]])),
    );
    return this.#nameParts;
  }

  add(record: MemoryRecord, doc: number): void {
    this.#dropDerived(record);
    if (record.kind !== "turn") return;
    const speaker = record.speaker.toLowerCase();
    if (!ROLES.has(speaker) && !this.#nameParts?.has(speaker)) this.#nameParts = undefined;
    this.sittings.add(record.conversationId, doc);
  }

  remove(record: MemoryRecord, doc: number): void {
    this.#dropDerived(record);
    this.#places.delete(doc);
    this.#citedTurns.delete(doc);
    if (record.kind !== "turn") return;
    for (const citing of this.citing(record.id)) this.#citedTurns.delete(citing);
    this.sittings.remove(record.conversationId, doc);
    this.#nameParts = undefined;
  }

  placeAt(doc: number): Place | undefined {
    const known = this.#places.get(doc);
    if (known !== undefined) return known ?? undefined;
    const outline = this.view.table.outlineAt(doc);
    if (!outline) return undefined;
    const place = outline.kind === "turn" ? new Place(this, doc, outline) : undefined;
    this.#places.set(doc, place ?? null);
    return place;
  }

  placeOf(id: string): Place | undefined {
    return this.placeAt(this.view.docOf(id) ?? -1);
  }

  /** The turns that an entry or an event cites, as far as they still exist. */
  citedBy(doc: number): readonly number[] {
    if (doc < 0 || this.placeAt(doc)) return NONE;
    return this.#citedTurns.get(doc) ?? this.#citedTurns.set(doc, this.#findCited(doc));
  }

  /** The entries and events that cite a turn. */
  citing(turnId: string): readonly number[] {
    return this.view.lists(BY_CITED).postings(turnId);
  }

  /** Those on which something was said. */
  days(): number[] {
    return this.view.lists(BY_DAY).keys().map(Number);
  }

  saidOn(day: number): readonly number[] {
    return this.view.lists(BY_DAY).postings(String(day));
  }

  saidBy(speaker: string): readonly number[] {
    return this.bySpeaker.postings(speaker);
  }

  /** A conversation's latest turns that `accept` lets through, newest first. */
  latest(conversationId: string, limit: number, accept: (turn: Turn) => boolean): Turn[] {
    const order = this.sittings.order(conversationId);
    const turns: Turn[] = [];
    for (let at = order.length - 1; at >= 0 && turns.length < limit; at--) {
      const turn = this.view.at(order[at] as number) as Turn;
      if (accept(turn)) turns.push(turn);
    }
    return turns;
  }

  #findCited(doc: number): number[] {
    const { view } = this;
    const record = view.at(doc);
    const cited = (record ? citesOf(record) : []).map((id) => view.docOf(id) ?? -1);
    // The copy sheds the spare room that `filter` leaves.
    return cited.filter((turn) => view.table.outlineAt(turn)?.kind === "turn").slice();
  }

  #dropDerived(record: MemoryRecord): void {
    for (const id of this.#places.size > 0 ? citesOf(record) : [])
      this.#places.get(this.view.docOf(id) ?? -1)?.dropDerived();
  }
}

export function timelineOf(view: UserView): Timeline {
  return view.project(Timeline);
}
