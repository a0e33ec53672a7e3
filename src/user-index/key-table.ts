import { paced, pacedMap, pacedWhile } from "../domain/pace.js";
import { placeIn } from "./ordered-lists.js";
import { isNarrow, type Narrowed, narrowed, narrowedStarts, Sections, spliced, startsOf } from "./sections.js";

const NO_KEY = Buffer.alloc(0);

/** FNV-1a, with the high bits folded into the low ones that pick a slot. */
export function hashOfKey(key: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return hash ^ (hash >>> 15);
}

/** A table after `with`, and how it differs. */
export interface TableChange {
  bytes: Uint8Array;
  /** The keys of every list that has changed. */
  changed: string[];
  /** The rows that are blank now. */
  emptied: number[];
  /** The keys of the rows that follow the old ones. */
  gained: string[];
}

/** Where the next of the wanted numbers stands, or else the end. */
function findNext(values: Narrowed, from: number, isWanted: Uint8Array, markBits: number): number {
  for (let at = from; at < values.length; at++) {
    const value = (values[at] as number) >>> markBits;
    if (value < isWanted.length && isWanted[value]) return at;
  }
  return values.length;
}

/** Lists of numbers by key, packed. A key is known by its row, and a `KeyDirectory` finds that. */
export class KeyTable {
  readonly hashes: Int32Array;
  readonly #keyStarts: Narrowed;
  /** As JSON, which carries any string. */
  readonly #keys: Buffer;
  readonly #valueStarts: Narrowed;
  readonly #values: Narrowed;

  static async pack(lists: ReadonlyMap<string, readonly number[]>): Promise<Uint8Array> {
    const keys = await pacedMap(lists.keys(), (key) => JSON.stringify(key));
    const values = [...lists.values()].flat();
    return Sections.join([
      Int32Array.from(await pacedMap(lists.keys(), hashOfKey)),
      narrowedStarts(startsOf(keys.map((key) => Buffer.byteLength(key)))),
      Buffer.from(keys.join("")),
      narrowedStarts(startsOf([...lists.values()].map(({ length }) => length))),
      narrowed(values),
    ]);
  }

  constructor(private readonly bytes: Uint8Array) {
    const sections = new Sections(bytes);
    this.hashes = sections.take(Int32Array);
    this.#keyStarts = sections.takeNarrowed(this.hashes.length + 1);
    this.#keys = sections.takeBuffer();
    this.#valueStarts = sections.takeNarrowed(this.hashes.length + 1);
    this.#values = sections.takeNarrowed(this.#valueStarts[this.hashes.length] as number);
  }

  get size(): number {
    return this.hashes.length;
  }

  /** A row that has lost all its numbers has no key either. It stays, so that no other row moves. */
  isBlank(row: number): boolean {
    return this.#valueStarts[row] === this.#valueStarts[row + 1];
  }

  keyAt(row: number): string {
    return JSON.parse(this.#keys.toString("utf8", this.#keyStarts[row], this.#keyStarts[row + 1]));
  }

  /** Compares the bytes, which is much quicker than reading both keys. */
  hasSameKey(row: number, other: KeyTable, otherRow: number): boolean {
    const [start, otherStart] = [this.#keyStarts[row] as number, other.#keyStarts[otherRow] as number];
    const length = (this.#keyStarts[row + 1] as number) - start;
    for (let at = 0; at < length; at++) if (this.#keys[start + at] !== other.#keys[otherStart + at]) return false;
    return true;
  }

  firstAt(row: number): number {
    return this.#values[this.#valueStarts[row] as number] as number;
  }

  /** Adds the row's numbers to a list, each raised by `offset`. */
  appendTo(list: number[], row: number, offset = 0): void {
    const end = this.#valueStarts[row + 1] as number;
    for (let at = this.#valueStarts[row] as number; at < end; at++) list.push((this.#values[at] as number) + offset);
  }

  /** Packed without the `struck` numbers, whatever marks they have in their lowest bits, and then with the `added`. */
  async with(
    struck: readonly number[],
    added: ReadonlyMap<string, readonly number[]>,
    markBits = 0,
  ): Promise<TableChange> {
    const lists = await this.#listsWithout(struck, markBits);
    if (lists.size + added.size === 0) return { bytes: this.bytes, changed: [], emptied: [], gained: [] };
    const rows = await this.#rowsOf(added.keys());
    const gained: string[] = [];
    await paced(added, ([key, values]) => {
      const row = rows.get(key) ?? this.size + gained.push(key) - 1;
      const list = (lists.get(row) ?? this.#listAt(row)).concat(values);
      lists.set(
        row,
        list.sort((a, b) => a - b),
      );
    });
    const emptied = [...lists].flatMap(([row, { length }]) => (length === 0 ? row : []));
    const changed = await pacedMap(lists.keys(), (row) =>
      row < this.size ? this.keyAt(row) : (gained[row - this.size] as string),
    );
    return { bytes: this.#packWith(lists, emptied, gained), changed, emptied, gained };
  }

  #listAt(row: number): number[] {
    const list: number[] = [];
    if (row < this.size) this.appendTo(list, row);
    return list;
  }

  /** By row, what is left of each list that holds any of them. */
  async #listsWithout(struck: readonly number[], markBits: number): Promise<Map<number, number[]>> {
    const lists = new Map<number, number[]>();
    if (struck.length === 0 || this.size === 0) return lists;
    const isStruck = new Uint8Array(struck.reduce((most, one) => Math.max(most, one)) + 1);
    for (const one of struck) isStruck[one] = 1;
    const isKept = (value: number): boolean => value >>> markBits >= isStruck.length || !isStruck[value >>> markBits];
    let at = findNext(this.#values, 0, isStruck, markBits);
    await pacedWhile(
      () => at < this.#values.length,
      () => {
        const row = placeIn(this.#valueStarts, at + 1, (start) => start) - 1;
        lists.set(row, this.#listAt(row).filter(isKept));
        at = findNext(this.#values, this.#valueStarts[row + 1] as number, isStruck, markBits);
      },
    );
    return lists;
  }

  /** Of those keys that it has. */
  async #rowsOf(keys: Iterable<string>): Promise<Map<string, number>> {
    const hashes = new Set(await pacedMap(keys, hashOfKey));
    const likely: number[] = [];
    for (let row = 0; hashes.size > 0 && row < this.size; row++)
      if (hashes.has(this.hashes[row] as number) && !this.isBlank(row)) likely.push(row);
    const rows = new Map<string, number>();
    await paced(likely, (row) => rows.set(this.keyAt(row), row));
    return rows;
  }

  #packWith(lists: ReadonlyMap<number, number[]>, emptied: readonly number[], gained: readonly string[]): Uint8Array {
    const hashes = new Int32Array(this.size + gained.length);
    hashes.set(this.hashes);
    hashes.set(gained.map(hashOfKey), this.size);
    for (const row of emptied) hashes[row] = 0;
    const newKeys = [
      ...emptied.map((row): [number, Buffer] => [row, NO_KEY]),
      ...gained.map((key, at): [number, Buffer] => [this.size + at, Buffer.from(JSON.stringify(key))]),
    ];
    const keys = spliced(this.#keyStarts, this.#keys, newKeys, Uint8Array);
    const fits = this.#values instanceof Uint16Array && [...lists.values()].every((list) => isNarrow(list.at(-1) ?? 0));
    const { starts, values } = spliced<Narrowed>(
      this.#valueStarts,
      this.#values,
      [...lists],
      fits ? Uint16Array : Uint32Array,
    );
    return Sections.join([hashes, narrowedStarts(keys.starts), keys.values, narrowedStarts(starts), values]);
  }
}
