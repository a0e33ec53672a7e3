import type { MemoryRecord } from "../domain/records.js";
import type { Amended, Block, ListedChange } from "./block.js";
import { forEachPosting, type Listing } from "./listing.js";
import { OrderedLists } from "./ordered-lists.js";
import { PackedLists } from "./packed-lists.js";
import { RecordList } from "./record-list.js";
import type { RecordTable } from "./record-table.js";

const KEY_BYTES = 150;
const POSTING_BYTES = 10;
const JOINED_BYTES_MAX = 32 * 2 ** 20;
/** Following a block does not give way to other callers, as reading all the blocks again can. */
const KEYS_FOLLOWED_MAX = 5000;
const NONE: readonly number[] = [];

/** The postings of the tail, which change with each record. */
class Tail {
  bytes = 0;
  readonly postings: OrderedLists<string, number>;
  readonly groups = new Map<string, Set<string>>();
  /** By `doc`. It is counted when first asked for. */
  newKeys: Map<number, number> | undefined;

  constructor(
    private readonly listing: Listing,
    /** The first `doc` that it has not been given. */
    public end: number,
  ) {
    this.postings = new OrderedLists((posting) => posting >>> (listing.markBits ?? 0));
  }

  add(key: string, posting: number): void {
    const isNew = !this.postings.has(key);
    this.postings.add(key, posting);
    this.bytes += isNew ? KEY_BYTES : POSTING_BYTES;
    for (const group of (isNew && this.listing.groupsOf?.(key)) || [])
      this.groups.set(group, (this.groups.get(group) ?? new Set()).add(key));
  }

  remove(key: string, doc: number): void {
    this.postings.remove(key, doc);
    const isGone = !this.postings.has(key);
    this.bytes -= isGone ? KEY_BYTES : POSTING_BYTES;
    for (const group of (isGone && this.listing.groupsOf?.(key)) || []) {
      const keys = this.groups.get(group);
      if (keys?.delete(key) && keys.size === 0) this.groups.delete(group);
    }
  }
}

/** A user's records under each key of one listing. Get it with `view.lists`. It catches up whenever it is read. */
export class Lists<Listed extends MemoryRecord = MemoryRecord> {
  #packed: PackedLists;
  #tail: Tail;
  /** The whole lists that have lately been asked for, where they reach into the blocks. */
  readonly #joined = new Map<string, number[]>();
  #joinedBytes = 0;
  readonly #markBits: number;

  constructor(
    private readonly listing: Listing,
    private readonly table: RecordTable,
  ) {
    this.#markBits = listing.markBits ?? 0;
    this.#packed = new PackedLists(listing, []);
    this.#tail = new Tail(listing, 0);
  }

  get bytes(): number {
    return this.#packed.bytes + this.#tail.bytes + this.#joinedBytes;
  }

  get isBehind(): boolean {
    return this.#packed.blockCount < this.table.blocks.length || this.#tail.end < this.table.size;
  }

  /** In order of arrival. Where the listing has no marks, each is a `doc`. */
  postings(key: string): readonly number[] {
    this.#catchUp();
    if (this.#packed.blockCount === 0) return this.#tail.postings.get(key) ?? NONE;
    return this.#joined.get(key) ?? this.#join(key);
  }

  get(key: string): Listed[] {
    return this.records(key).slice();
  }

  /** As `get`, for a list that may be long. */
  records(key: string): RecordList<Listed> {
    return new RecordList(this.postings(key), (posting) => this.table.at(posting >>> this.#markBits) as Listed);
  }

  has(key: string): boolean {
    this.#catchUp();
    return this.#tail.postings.has(key) || this.#packed.has(key);
  }

  /** Each key with its first `doc`, in order of arrival. */
  firsts(): Map<string, number> {
    this.#catchUp();
    const firsts = new Map(this.#packed.firsts());
    for (const [key, [first]] of this.#tail.postings) if (!firsts.has(key)) firsts.set(key, first as number);
    return new Map([...firsts].sort(([, a], [, b]) => a - b).map(([key, first]) => [key, first >>> this.#markBits]));
  }

  keys(): string[] {
    return [...this.firsts().keys()];
  }

  keysIn(group: string): string[] {
    this.#catchUp();
    return [...new Set([...this.#packed.keysIn(group), ...(this.#tail.groups.get(group) ?? [])])];
  }

  /** How many keys a record was the first to have. */
  newKeysOf(doc: number): number {
    this.#catchUp();
    const { table } = this;
    if (doc < table.tailStart) {
      const block = table.blockNumberOf(doc);
      return this.#packed.newKeysAt(block, doc - (table.firstDocs[block] as number));
    }
    if (!this.#tail.newKeys) {
      this.#tail.newKeys = new Map();
      for (const key of this.#tail.postings.keys()) this.#countIfNew(key, 1);
    }
    return this.#tail.newKeys.get(doc) ?? 0;
  }

  /** Reads one more block, or one more record of the tail. */
  step(): void {
    const { table, listing } = this;
    const number = this.#packed.blockCount;
    if (number < table.blocks.length) {
      if (number === 0) this.#packed = new PackedLists(listing, table.blocks);
      this.#packed.add(table.blocks[number] as Block, table.firstDocs[number] as number);
      this.#tail = new Tail(listing, table.firstDocs[number + 1] as number);
      this.#dropJoined();
      return;
    }
    const doc = this.#tail.end++;
    forEachPosting(listing, table.at(doc) as MemoryRecord, doc, (key, posting) => {
      const isNew = !this.#tail.postings.has(key);
      this.#tail.add(key, posting);
      if (isNew) this.#countIfNew(key, 1);
      const joined = this.#joined.get(key);
      if (joined && joined.at(-1) !== posting) joined.push(posting);
    });
  }

  /** Follows the table when one record of the tail has taken the place of another. Nothing of the old one is kept. */
  replaceInTail(doc: number, old: MemoryRecord, successor: MemoryRecord): void {
    if (doc >= this.#tail.end) return;
    forEachPosting(this.listing, old, doc, (key) => this.#change([key], () => this.#tail.remove(key, doc)));
    forEachPosting(this.listing, successor, doc, (key, posting) =>
      this.#change([key], () => this.#tail.add(key, posting)),
    );
  }

  /** The same for the records of a block. */
  replaceBlock(number: number, { block, changes }: Amended): void {
    const change = changes.get(this.listing) as ListedChange;
    const { changed, gained } = change.postings;
    // A directory has no room for the row of a new key.
    if (number < this.#packed.blockCount && gained.length === 0 && changed.length <= KEYS_FOLLOWED_MAX) {
      this.#change(changed, () => this.#packed.follow(number, block, change));
      return;
    }
    this.#packed = new PackedLists(this.listing, []);
    this.#tail = new Tail(this.listing, 0);
    this.#dropJoined();
  }

  /** Makes a change to the lists of these keys, and keeps what has been worked out from them true. */
  #change(keys: readonly string[], change: () => void): void {
    for (const key of keys) this.#countIfNew(key, -1);
    change();
    for (const key of keys) {
      this.#countIfNew(key, 1);
      this.#joined.delete(key);
    }
  }

  #catchUp(): void {
    while (this.isBehind) this.step();
  }

  /** Counts a key for or against the record of the tail that was the first to have it, if there is one. */
  #countIfNew(key: string, by: 1 | -1): void {
    const { newKeys, postings } = this.#tail;
    const first = newKeys && postings.get(key)?.[0];
    if (first === undefined || this.#packed.has(key)) return;
    const doc = first >>> this.#markBits;
    newKeys?.set(doc, (newKeys.get(doc) ?? 0) + by);
  }

  #join(key: string): number[] {
    if (this.#joinedBytes > JOINED_BYTES_MAX) this.#dropJoined();
    const list = this.#packed.postings(key);
    for (const posting of this.#tail.postings.get(key) ?? NONE) list.push(posting);
    this.#joined.set(key, list);
    this.#joinedBytes += 2 * KEY_BYTES + POSTING_BYTES * list.length;
    return list;
  }

  #dropJoined(): void {
    this.#joined.clear();
    this.#joinedBytes = 0;
  }
}
