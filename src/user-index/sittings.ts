import { byTime } from "../domain/records.js";
import { HOUR_MS } from "../domain/time.js";
import { placeIn } from "./ordered-lists.js";
import type { Outline } from "./outlines.js";
import { withRoom } from "./sections.js";

/** A pause this long starts a new sitting. */
const SITTING_GAP_MS = 6 * HOUR_MS;
const SITTING_TOKENS = 1500;
/** In a messenger the answer may come the next day. */
const NEIGHBOUR_GAP_MS = 36 * HOUR_MS;
/** Towards the size of a sitting, a long reply counts as an ordinary turn. */
const TURN_TOKENS_MAX = 60;
const NOBODY = -1;
const PAUSE = -1;

/** What is known of each turn's position, as a row of numbers. */
export const LINK = {
  /** These three are a `doc`, or else `NOBODY`. */
  before: 0,
  after: 1,
  sitting: 2,
  tokensSincePause: 3,
  /** What the turn before it adds to `tokensSincePause`, or else `PAUSE`. */
  step: 4,
  /** 1 for a turn that stands in an order. */
  isPlaced: 5,
} as const;
const LINKS = Object.keys(LINK).length;
/** With more changes than this between two reads, it is quicker to arrange the conversation anew. */
const MENDED_MAX = 200;

function gapBetween(earlier: Outline, later: Outline): number {
  if (earlier.saidAt === undefined) return later.saidAt === undefined ? 0 : Number.POSITIVE_INFINITY;
  return (later.saidAt as number) - earlier.saidAt;
}

/** The order of each conversation's turns, and how they fall into sittings. One is worked out when first asked for. */
export class Sittings {
  /** The `doc` of each turn, in time order. */
  readonly #orders = new Map<string, number[]>();
  /** By conversation: the turns that follow another than they did. They are linked again at the next read. */
  readonly #moved = new Map<string, number[]>();
  #links: Int32Array = new Int32Array(0);

  constructor(
    private readonly turnsOf: (conversationId: string) => readonly number[],
    private readonly outlineAt: (doc: number) => Outline,
  ) {}

  get bytes(): number {
    return 1.5 * this.#links.byteLength;
  }

  order(conversationId: string): readonly number[] {
    return this.#orders.get(conversationId) ?? this.#arrange(conversationId);
  }

  linkOf(conversationId: string, doc: number, link: (typeof LINK)[keyof typeof LINK]): number {
    if (!this.#links[doc * LINKS + LINK.isPlaced]) {
      // A caller that has waited can ask about a turn before it has been added here.
      this.add(conversationId, doc);
      this.order(conversationId);
    }
    if (this.#moved.size > 0) this.#mend();
    return this.#links[doc * LINKS + link] as number;
  }

  add(conversationId: string, doc: number): void {
    const order = this.#orders.get(conversationId);
    if (!order || this.#links[doc * LINKS + LINK.isPlaced]) return;
    const turn = this.outlineAt(doc);
    // A `Place` can outlive its turn.
    if (turn.conversationId !== conversationId) return;
    if (!this.#moved.has(conversationId) && this.#extend(order, [doc])) return;
    const place = placeIn(order, 0, (other) => byTime(this.outlineAt(other), turn));
    order.splice(place, 0, doc);
    this.#links = withRoom(this.#links, (doc + 1) * LINKS);
    this.#links[doc * LINKS + LINK.isPlaced] = 1;
    this.#noteMoved(conversationId, order, order.slice(place, place + 2));
  }

  remove(conversationId: string, doc: number): void {
    const order = this.#orders.get(conversationId) ?? [];
    const place = order.indexOf(doc);
    if (place < 0) return;
    order.splice(place, 1);
    this.#links[doc * LINKS + LINK.isPlaced] = 0;
    this.#noteMoved(conversationId, order, order.slice(place, place + 1));
  }

  #noteMoved(conversationId: string, order: readonly number[], docs: readonly number[]): void {
    const moved = [...(this.#moved.get(conversationId) ?? []), ...docs];
    this.#moved.set(conversationId, moved);
    if (order.length > 0 && moved.length <= MENDED_MAX) return;
    for (const doc of order) this.#links[doc * LINKS + LINK.isPlaced] = 0;
    this.#orders.delete(conversationId);
    this.#moved.delete(conversationId);
  }

  /** Links each turn that has moved, and counts the sittings on from there. */
  #mend(): void {
    for (const [conversationId, moved] of this.#moved) {
      const order = this.order(conversationId);
      const places = moved
        .map((doc) => order.indexOf(doc))
        .filter((place) => place >= 0)
        .sort((a, b) => a - b);
      for (const place of places) {
        const [last = NOBODY, doc] = [order[place - 1], order[place] as number];
        this.#link(last, doc, last === NOBODY ? undefined : this.outlineAt(last), this.outlineAt(doc));
      }
      let counted = 0;
      for (const place of places) if (place >= counted) counted = this.#countFrom(order, place);
      this.#links[(order.at(-1) as number) * LINKS + LINK.after] = NOBODY;
    }
    this.#moved.clear();
  }

  /** Stops after the first turn that stays as it was, and returns the next place. */
  #countFrom(order: readonly number[], place: number): number {
    let last = place === 0 ? NOBODY : (order[place - 1] as number);
    for (let at = place; at < order.length; at++) {
      const doc = order[at] as number;
      if (!this.#count(last, doc)) return at + 1;
      last = doc;
    }
    return order.length;
  }

  #arrange(conversationId: string): number[] {
    const docs = this.turnsOf(conversationId);
    const order: number[] = [];
    this.#links = withRoom(this.#links, ((docs.at(-1) ?? 0) + 1) * LINKS);
    if (!this.#extend(order, docs)) {
      const timed = docs.map((doc) => ({ saidAt: this.outlineAt(doc).saidAt, seq: doc })).sort(byTime);
      order.length = 0;
      this.#extend(
        order,
        timed.map(({ seq }) => seq),
      );
    }
    if (order.length > 0) this.#orders.set(conversationId, order);
    return order;
  }

  /** Links turns on to the end. Stops, and says so, at one that does not belong there. */
  #extend(order: number[], docs: readonly number[]): boolean {
    let last = order.at(-1) ?? NOBODY;
    let previous = last === NOBODY ? undefined : this.outlineAt(last);
    for (const doc of docs) {
      const turn = this.outlineAt(doc);
      if (previous && byTime(previous, turn) >= 0) return false;
      this.#link(last, doc, previous, turn);
      this.#count(last, doc);
      this.#links[doc * LINKS + LINK.after] = NOBODY;
      order.push(doc);
      last = doc;
      previous = turn;
    }
    return true;
  }

  #link(last: number, doc: number, previous: Outline | undefined, turn: Outline): void {
    const at = doc * LINKS;
    const links = withRoom(this.#links, at + LINKS);
    this.#links = links;
    const gap = previous ? gapBetween(previous, turn) : Number.POSITIVE_INFINITY;
    links[at + LINK.isPlaced] = 1;
    links[at + LINK.before] = gap <= NEIGHBOUR_GAP_MS ? last : NOBODY;
    links[at + LINK.step] = previous && gap <= SITTING_GAP_MS ? Math.min(previous.tokens, TURN_TOKENS_MAX) : PAUSE;
    if (previous) links[last * LINKS + LINK.after] = gap <= NEIGHBOUR_GAP_MS ? doc : NOBODY;
  }

  /** Finds a turn's place in its sitting from that of the last turn, and says whether it has changed. */
  #count(last: number, doc: number): boolean {
    const links = this.#links;
    const at = doc * LINKS;
    const step = links[at + LINK.step] as number;
    const earlier = step === PAUSE ? 0 : (links[last * LINKS + LINK.tokensSincePause] as number);
    const since = earlier + Math.max(0, step);
    const goesOn = step !== PAUSE && Math.floor(since / SITTING_TOKENS) === Math.floor(earlier / SITTING_TOKENS);
    const sitting = goesOn ? (links[last * LINKS + LINK.sitting] as number) : doc;
    const hasChanged = links[at + LINK.sitting] !== sitting || links[at + LINK.tokensSincePause] !== since;
    links[at + LINK.sitting] = sitting;
    links[at + LINK.tokensSincePause] = since;
    return hasChanged;
  }
}
