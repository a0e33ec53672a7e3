import { hashOfKey, type KeyTable } from "./key-table.js";
import { withRoom } from "./sections.js";

/** Entries count from 1, so that a new array is empty without being written to. */
const NONE = 0;
const FULLEST = 0.6;
/** A guess, to start with. A word recurs in most tables, and an id in none. */
const ROWS_PER_KEY = 4;

function slotsFor(keys: number): Int32Array {
  return new Int32Array(2 ** Math.ceil(Math.log2(1 + keys / FULLEST)));
}

export type RowVisitor = (table: KeyTable, row: number, tableNumber: number) => void;

/**
 * Finds a key's rows in a run of tables, at a cost that does not grow with their number. The rows of all the tables
 * are numbered straight through as _entries_. It is a hash table in typed arrays, since a `Map` of a million strings
 * would take ten times as long to fill.
 */
export class KeyDirectory {
  readonly #tables: KeyTable[] = [];
  /** By table, with one more for the end. */
  readonly #firstEntries = [1];
  /** By entry. */
  #tableNumbers: Uint16Array;
  /** By entry: the one before it that has the same key. */
  #earlier: Int32Array;
  /** The latest entry of each key. */
  #slots: Int32Array;
  #keyCount = 0;

  constructor(expectedRows: number) {
    this.#tableNumbers = new Uint16Array(expectedRows + 1);
    this.#earlier = new Int32Array(expectedRows + 1);
    this.#slots = slotsFor(expectedRows / ROWS_PER_KEY);
  }

  get bytes(): number {
    return this.#tableNumbers.byteLength + this.#earlier.byteLength + this.#slots.byteLength;
  }

  add(table: KeyTable): void {
    const first = this.#firstEntries.at(-1) as number;
    this.#makeRoom(first, table.size);
    this.#tableNumbers.fill(this.#tables.length, first, first + table.size);
    this.#tables.push(table);
    this.#firstEntries.push(first + table.size);
    let row = 0;
    const isSame = (other: KeyTable, otherRow: number): boolean => table.hasSameKey(row, other, otherRow);
    for (; row < table.size; row++) {
      if (table.isBlank(row)) continue;
      const slot = this.#slotOf(table.hashes[row] as number, isSame);
      const earlier = this.#slots[slot] as number;
      this.#slots[slot] = first + row;
      if (earlier === NONE) this.#keyCount++;
      else this.#earlier[first + row] = earlier;
    }
  }

  /** Takes a table that has the rows of the one with this number, but with some emptied. */
  replace(number: number, table: KeyTable, emptied: readonly number[]): void {
    for (const row of emptied) this.#unlink(number, row);
    this.#tables[number] = table;
  }

  has(key: string): boolean {
    return this.#latestOf(key) !== NONE;
  }

  /** Visits the rows that have this key, in the order of their tables. */
  visit(key: string, visitor: RowVisitor): void {
    const entries: number[] = [];
    for (let entry = this.#latestOf(key); entry !== NONE; entry = this.#earlier[entry] as number) entries.push(entry);
    for (const entry of entries.reverse()) this.#visitEntry(entry, visitor);
  }

  /** Visits the rows of a table whose keys no earlier table has. */
  visitFirsts(number: number, visitor: RowVisitor): void {
    const [table, first] = [this.#tables[number] as KeyTable, this.#firstEntries[number] as number];
    for (let row = 0; row < table.size; row++)
      if (this.#earlier[first + row] === NONE && !table.isBlank(row)) visitor(table, row, number);
  }

  /** The only entry of a key stays in its slot, where it matches nothing, so that the keys past it are still found. */
  #unlink(number: number, row: number): void {
    const table = this.#tables[number] as KeyTable;
    const entry = (this.#firstEntries[number] as number) + row;
    const earlier = this.#earlier[entry] as number;
    const slot = this.#slotOf(table.hashes[row] as number, (other, otherRow) => table.hasSameKey(row, other, otherRow));
    let later = this.#slots[slot] as number;
    if (later === entry) this.#slots[slot] = earlier === NONE ? entry : earlier;
    else {
      while (this.#earlier[later] !== entry) later = this.#earlier[later] as number;
      this.#earlier[later] = earlier;
    }
  }

  #visitEntry<Result>(entry: number, visitor: (...at: Parameters<RowVisitor>) => Result): Result {
    const number = this.#tableNumbers[entry] as number;
    return visitor(this.#tables[number] as KeyTable, entry - (this.#firstEntries[number] as number), number);
  }

  #latestOf(key: string): number {
    if (this.#keyCount === 0) return NONE;
    return this.#slots[this.#slotOf(hashOfKey(key), (table, row) => table.keyAt(row) === key)] as number;
  }

  /** The slot that holds a key, or else the empty one where it belongs. */
  #slotOf(hash: number, isSame: (table: KeyTable, row: number) => boolean): number {
    const mask = this.#slots.length - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const entry = this.#slots[slot] as number;
      if (entry === NONE) return slot;
      const number = this.#tableNumbers[entry] as number;
      const table = this.#tables[number] as KeyTable;
      const row = entry - (this.#firstEntries[number] as number);
      if (table.hashes[row] === hash && !table.isBlank(row) && isSame(table, row)) return slot;
    }
  }

  #makeRoom(entries: number, more: number): void {
    this.#tableNumbers = withRoom(this.#tableNumbers, entries + more);
    this.#earlier = withRoom(this.#earlier, entries + more);
    if (this.#keyCount + more < FULLEST * this.#slots.length) return;
    const old = this.#slots;
    this.#slots = slotsFor(this.#keyCount + more);
    const mask = this.#slots.length - 1;
    const hashAt = (table: KeyTable, row: number): number => table.hashes[row] as number;
    const isBlank = (table: KeyTable, row: number): boolean => table.isBlank(row);
    for (let at = 0; at < old.length; at++) {
      const entry = old[at] as number;
      if (entry === NONE || this.#visitEntry(entry, isBlank)) continue;
      let slot = this.#visitEntry(entry, hashAt) & mask;
      while (this.#slots[slot] !== NONE) slot = (slot + 1) & mask;
      this.#slots[slot] = entry;
    }
  }
}
