import { append } from "../domain/lists.js";
import { paced } from "../domain/pace.js";
import type { MemoryRecord } from "../domain/records.js";
import { KeyTable, type TableChange } from "./key-table.js";
import { forEachPosting, type Listing } from "./listing.js";
import { Outlines } from "./outlines.js";
import { Pages } from "./pages.js";
import { Sections } from "./sections.js";

/** One listing's postings within a block, and the rows of the keys in each group. */
export interface Listed {
  postings: KeyTable;
  groups: KeyTable;
}

/** How one listing's tables have changed. */
export type ListedChange = Record<keyof Listed, TableChange>;

/** A block that takes the place of another. */
export interface Amended {
  block: Block;
  changes: Map<Listing, ListedChange>;
}

async function postingsOf(byPlace: Iterable<[number, MemoryRecord]>, listing: Listing): Promise<Map<string, number[]>> {
  const postings = new Map<string, number[]>();
  const post = (key: string, posting: number): void => {
    if (postings.get(key)?.at(-1) !== posting) append(postings, key, posting);
  };
  await paced(byPlace, ([place, record]) => forEachPosting(listing, record, place, post));
  return postings;
}

async function groupsOf(keys: Iterable<string>, firstRow: number, listing: Listing): Promise<Map<string, number[]>> {
  const groups = new Map<string, number[]>();
  await paced(listing.groupsOf ? keys : [], (key, at) => {
    for (const group of listing.groupsOf?.(key) ?? []) append(groups, group, firstRow + at);
  });
  return groups;
}

/**
 * A run of records with everything that finds them, in one buffer that is used as it is stored. It never changes: a
 * removal makes a new one, mostly by copying.
 */
export class Block {
  readonly outlines: Outlines;
  readonly pages: Pages;
  readonly #listed = new Map<Listing, Listed | [postings: Uint8Array, groups: Uint8Array]>();

  static async pack(records: readonly MemoryRecord[], listings: readonly Listing[]): Promise<Block> {
    const parts = [Outlines.pack(records), await Pages.pack(records.length, (place) => JSON.stringify(records[place]))];
    for (const listing of listings) {
      const postings = await postingsOf(records.entries(), listing);
      parts.push(await KeyTable.pack(postings), await KeyTable.pack(await groupsOf(postings.keys(), 0, listing)));
    }
    return new Block(Sections.join(parts), listings);
  }

  constructor(
    readonly bytes: Uint8Array,
    private readonly listings: readonly Listing[],
  ) {
    const sections = new Sections(bytes);
    this.outlines = new Outlines(sections.take(Uint8Array));
    this.pages = new Pages(sections.take(Uint8Array));
    for (const listing of listings) this.#listed.set(listing, [sections.take(Uint8Array), sections.take(Uint8Array)]);
  }

  get size(): number {
    return this.outlines.seqs.length;
  }

  listed(listing: Listing): Listed {
    const held = this.#listed.get(listing) as Listed | [Uint8Array, Uint8Array];
    const listed = Array.isArray(held) ? { postings: new KeyTable(held[0]), groups: new KeyTable(held[1]) } : held;
    this.#listed.set(listing, listed);
    return listed;
  }

  /** With other records in some places, and nothing of those that were there. */
  async with(successors: ReadonlyMap<number, MemoryRecord>): Promise<Amended> {
    const parts = [this.outlines.with(successors), await this.pages.with(successors)];
    const changes = new Map<Listing, ListedChange>();
    for (const listing of this.listings) {
      const old = this.listed(listing);
      const postings = await old.postings.with(
        [...successors.keys()],
        await postingsOf(successors, listing),
        listing.markBits,
      );
      const groups = await old.groups.with(
        postings.emptied,
        await groupsOf(postings.gained, old.postings.size, listing),
      );
      parts.push(postings.bytes, groups.bytes);
      changes.set(listing, { postings, groups });
    }
    return { block: new Block(Sections.join(parts), this.listings), changes };
  }
}
