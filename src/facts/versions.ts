import type { Entry } from "../domain/records.js";
import { byTime, isEntry } from "../domain/records.js";
import type { Listing } from "../user-index/listing.js";
import type { Lists } from "../user-index/lists.js";
import type { Projection, UserView } from "../user-index/user-view.js";

export function slotKey({ topic, slot }: Pick<Entry, "topic" | "slot">): string {
  return JSON.stringify([topic, slot]);
}

/** An ending finds what it ends by its value. */
export function valueKey({ topic, value }: Entry): string {
  return JSON.stringify([topic, value?.toLowerCase()]);
}

/** The ids of the entries that a note corrects. */
export function correctedBy({ replaces, alsoReplaces = [] }: Entry): string[] {
  return replaces === undefined ? [] : [replaces, ...alsoReplaces];
}

export function linksOf(entry: Entry): string[] {
  return [...correctedBy(entry), ...(entry.supersedes ?? [])];
}

function ofEntries(name: string, keysOf: (entry: Entry) => string[]): Listing {
  return { name, keysOf: (record) => (isEntry(record) ? keysOf(record) : []) };
}

const BY_SLOT = ofEntries("slot", (entry) => (entry.slot === undefined ? [] : [slotKey(entry)]));
const BY_ENDED = ofEntries("ended value", (entry) => (entry.ends ? [valueKey(entry)] : []));
const BY_REPLACED = ofEntries("replaced entry", linksOf);
const ANY = ofEntries("version", (entry) =>
  entry.slot !== undefined || entry.ends || linksOf(entry).length > 0 ? [""] : [],
);

/** The entries that can put others out of date. `Truth` works out from these what stands. */
export class Versions implements Projection {
  static readonly listings = [BY_SLOT, BY_ENDED, BY_REPLACED, ANY];
  readonly bytes = 0;
  /** By topic and slot. Who is who can change as turns arrive, so subjects are told apart only on reading. */
  readonly bySlot: Lists<Entry>;
  /** By topic and value. */
  readonly endings: Lists<Entry>;
  /** By the id of the entry that they replace. */
  readonly links: Lists<Entry>;
  readonly #any: Lists;

  constructor(view: UserView) {
    this.bySlot = view.lists(BY_SLOT);
    this.endings = view.lists(BY_ENDED);
    this.links = view.lists(BY_REPLACED);
    this.#any = view.lists(ANY);
  }

  get isEmpty(): boolean {
    return this.#any.postings("").length === 0;
  }

  add(): void {}

  /** The notes that correct an entry, oldest first. */
  correctionsOf({ id }: Pick<Entry, "id">): Entry[] {
    return this.links
      .get(id)
      .filter((note) => correctedBy(note).includes(id))
      .sort(byTime);
  }
}
