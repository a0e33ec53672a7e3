import type { MemoryRecord, Turn } from "../domain/records.js";
import type { Outline } from "./outlines.js";
import { LINK, type Sittings } from "./sittings.js";
import { type Traits, traitsOf } from "./traits.js";

/** What a place asks of its timeline. */
interface Places {
  readonly view: { at(doc: number): MemoryRecord | undefined };
  readonly sittings: Sittings;
  placeAt(doc: number): Place | undefined;
  citing(turnId: string): readonly number[];
}

/**
 * A turn and where it stands. Recall looks at thousands of these, so the turn is decoded only for what its outline
 * does not tell. It is good until the view next changes.
 */
export class Place implements Traits {
  readonly day: number;
  readonly tokens: number;
  /** In lower case. */
  readonly speaker: string;
  readonly role: Turn["role"];
  readonly #conversationId: string;
  readonly #hasDates: boolean;
  #traits: Traits | undefined;
  #derived: readonly number[] | undefined;

  constructor(
    private readonly timeline: Places,
    readonly doc: number,
    outline: Outline,
  ) {
    this.day = outline.day;
    this.tokens = outline.tokens;
    this.speaker = outline.speaker;
    this.role = outline.role;
    this.#conversationId = outline.conversationId;
    this.#hasDates = outline.hasDates;
  }

  get turn(): Turn {
    return this.timeline.view.at(this.doc) as Turn;
  }

  get dates(): Turn["dates"] {
    return this.#hasDates ? this.turn.dates : undefined;
  }

  get firstPersonWords(): number {
    return this.#readTraits().firstPersonWords;
  }

  get nameCount(): number {
    return this.#readTraits().nameCount;
  }

  get asks(): boolean {
    return this.#readTraits().asks;
  }

  /** The `doc` of each entry and event that cites it. */
  get derived(): readonly number[] {
    this.#derived ??= this.timeline.citing(this.turn.id);
    return this.#derived;
  }

  get before(): Place | undefined {
    return this.timeline.placeAt(this.#link(LINK.before));
  }

  get after(): Place | undefined {
    return this.timeline.placeAt(this.#link(LINK.after));
  }

  /** The `doc` of the first turn of its sitting. */
  get sitting(): number {
    return this.#link(LINK.sitting);
  }

  /** How much had been said since the last long pause. */
  get tokensSincePause(): number {
    return this.#link(LINK.tokensSincePause);
  }

  /** For when a record that cites it has come or gone. */
  dropDerived(): void {
    this.#derived = undefined;
  }

  #link(link: (typeof LINK)[keyof typeof LINK]): number {
    return this.timeline.sittings.linkOf(this.#conversationId, this.doc, link);
  }

  #readTraits(): Traits {
    this.#traits ??= traitsOf(this.turn);
    return this.#traits;
  }
}
