import type { Block, Listed, ListedChange } from "./block.js";
import { KeyDirectory } from "./key-directory.js";
import type { KeyTable } from "./key-table.js";
import type { Listing } from "./listing.js";

const GROUPS_KEPT = 500;
const KEYS_KEPT = 20;

interface Part {
  postings: KeyTable;
  /** Turns a posting within the block into one within the view. */
  offset: number;
  /** In records. */
  size: number;
  /** By place, counted when first asked for. */
  newKeys: Uint16Array | undefined;
}

/** One listing's postings in a run of blocks. */
export class PackedLists {
  readonly #keys: KeyDirectory;
  readonly #groups: KeyDirectory;
  /** By block. */
  readonly #parts: Part[] = [];

  /** Of the groups that have lately been asked for. */
  readonly #keysIn = new Map<string, ReadonlySet<string>>();

  /** It makes room for these blocks, but holds none until they are added. */
  constructor(
    private readonly listing: Listing,
    expected: readonly Block[],
  ) {
    const rowsOf = (table: keyof Listed): number =>
      expected.reduce((sum, block) => sum + block.listed(listing)[table].size, 0);
    this.#keys = new KeyDirectory(rowsOf("postings"));
    this.#groups = new KeyDirectory(rowsOf("groups"));
  }

  get blockCount(): number {
    return this.#parts.length;
  }

  get bytes(): number {
    return this.#keys.bytes + this.#groups.bytes;
  }

  add(block: Block, firstDoc: number): void {
    const { postings, groups } = block.listed(this.listing);
    this.#keys.add(postings);
    this.#groups.add(groups);
    this.#keysIn.clear();
    this.#parts.push({
      postings,
      offset: firstDoc << (this.listing.markBits ?? 0),
      size: block.size,
      newKeys: undefined,
    });
  }

  /** Takes an amended block that has gained no key. */
  follow(number: number, amended: Block, change: ListedChange): void {
    const { postings, groups } = amended.listed(this.listing);
    this.#keys.replace(number, postings, change.postings.emptied);
    this.#groups.replace(number, groups, change.groups.emptied);
    this.#keysIn.clear();
    for (const part of this.#parts.slice(number)) part.newKeys = undefined;
    (this.#parts[number] as Part).postings = postings;
  }

  has(key: string): boolean {
    return this.#keys.has(key);
  }

  postings(key: string): number[] {
    const list: number[] = [];
    this.#keys.visit(key, (table, row, block) => table.appendTo(list, row, this.#parts[block]?.offset));
    return list;
  }

  /** Each key with its first posting. */
  firsts(): [key: string, posting: number][] {
    const firsts: [string, number][] = [];
    for (const [number, { offset }] of this.#parts.entries())
      this.#keys.visitFirsts(number, (table, row) => firsts.push([table.keyAt(row), table.firstAt(row) + offset]));
    return firsts;
  }

  keysIn(group: string): ReadonlySet<string> {
    const keys = this.#keysIn.get(group) ?? this.#readKeysIn(group);
    if (this.#keysIn.size >= GROUPS_KEPT) this.#keysIn.clear();
    if (keys.size <= KEYS_KEPT) this.#keysIn.set(group, keys);
    return keys;
  }

  #readKeysIn(group: string): Set<string> {
    // By hash first, because most blocks have the same few keys.
    const keys = new Set<string>();
    const met = new Map<number, [KeyTable, number]>();
    this.#groups.visit(group, (table, groupRow, block) => {
      const postings = this.#parts[block]?.postings as KeyTable;
      const rows: number[] = [];
      table.appendTo(rows, groupRow);
      for (const row of rows) {
        const like = met.get(postings.hashes[row] as number);
        if (like && postings.hasSameKey(row, ...like)) continue;
        met.set(postings.hashes[row] as number, [postings, row]);
        keys.add(postings.keyAt(row));
      }
    });
    return keys;
  }

  /** How many keys a record was the first to have. */
  newKeysAt(block: number, place: number): number {
    const part = this.#parts[block] as Part;
    part.newKeys ??= this.#countNewKeys(block, part.size);
    return part.newKeys[place] ?? 0;
  }

  #countNewKeys(block: number, size: number): Uint16Array {
    const { markBits = 0 } = this.listing;
    const counts = new Uint16Array(size);
    this.#keys.visitFirsts(block, (table, row) => (counts[table.firstAt(row) >>> markBits] as number)++);
    return counts;
  }
}
