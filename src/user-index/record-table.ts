import type { MemoryRecord } from "../domain/records.js";
import { blockOf } from "../ports/block-store.js";
import { type Amended, Block } from "./block.js";
import { bytesOf, DecodedRecords } from "./decoded-records.js";
import type { Listing } from "./listing.js";
import { placeIn } from "./ordered-lists.js";
import { type Outline, outlineOf } from "./outlines.js";

/** Records that take the places of others. */
export type Successors = readonly [doc: number, successor: MemoryRecord][];

/** A user's records in order of arrival: packed blocks, and then the _tail_ of those whose block is not yet full. */
export class RecordTable {
  /** By number. */
  readonly blocks: Block[] = [];
  /** The first `doc` of each block, and then that of the tail. */
  readonly firstDocs = [0];
  #tail: MemoryRecord[] = [];
  readonly #decoded = new DecodedRecords();
  #bytes = 0;

  constructor(readonly listings: readonly Listing[]) {}

  get tailStart(): number {
    return this.firstDocs[this.blocks.length] as number;
  }

  get size(): number {
    return this.tailStart + this.#tail.length;
  }

  get bytes(): number {
    return this.#bytes + this.#decoded.bytes;
  }

  at(doc: number): MemoryRecord | undefined {
    if (doc >= this.tailStart) return this.#tail[doc - this.tailStart];
    return doc < 0 ? undefined : (this.#decoded.get(doc) ?? this.#decode(doc));
  }

  outlineAt(doc: number): Outline | undefined {
    if (doc < 0 || doc >= this.size) return undefined;
    if (doc >= this.tailStart) return outlineOf(this.at(doc) as MemoryRecord);
    const number = this.blockNumberOf(doc);
    return (this.blocks[number] as Block).outlines.at(doc - (this.firstDocs[number] as number));
  }

  /** The tail counts as the block after the last. */
  blockNumberOf(doc: number): number {
    return placeIn(this.firstDocs, doc + 1, (first) => first) - 1;
  }

  docOfSeq(seq: number): number | undefined {
    const number = Math.min(blockOf(seq), this.blocks.length);
    const seqs = this.blocks[number]?.outlines.seqs;
    const place = seqs ? placeIn(seqs, seq, (one) => one) : placeIn(this.#tail, seq, (record) => record.seq);
    const found = seqs ? seqs[place] : this.#tail[place]?.seq;
    return found === seq ? (this.firstDocs[number] as number) + place : undefined;
  }

  /** As `docOfSeq` for the rising `seqs` of one block, with -1 for a record that is not here. */
  docsOfSeqs(number: number, seqs: readonly number[]): number[] {
    const held = this.blocks[number]?.outlines.seqs ?? this.#tail.map(({ seq }) => seq);
    const first = this.firstDocs[number] as number;
    let place = 0;
    return seqs.map((seq) => {
      while ((held[place] as number) < seq) place++;
      return held[place] === seq ? first + place : -1;
    });
  }

  push(record: MemoryRecord): void {
    this.#tail.push(record);
    this.#bytes += bytesOf(record);
  }

  /** Adds the next block, which takes over those of its records that were in the tail. */
  pushBlock(block: Block): void {
    for (const [place, record] of this.#tail.splice(0, block.size).entries()) {
      this.#decoded.offer(this.tailStart + place, record);
      this.#bytes -= bytesOf(record);
    }
    this.firstDocs.push(this.tailStart + block.size);
    this.blocks.push(block);
    this.#bytes += block.bytes.length;
  }

  /** The records of the tail that belong in the next block, packed. */
  packTail(): Promise<Block> {
    const count = placeIn(this.#tail, this.blocks.length + 1, ({ seq }) => blockOf(seq));
    return Block.pack(this.#tail.slice(0, count), this.listings);
  }

  /** A block as it would be with some records in the place of its own. */
  amend(number: number, successors: Successors): Promise<Amended> {
    const first = this.firstDocs[number] as number;
    return (this.blocks[number] as Block).with(new Map(successors.map(([doc, record]) => [doc - first, record])));
  }

  replaceBlock(number: number, block: Block): void {
    this.#bytes += block.bytes.length - (this.blocks[number] as Block).bytes.length;
    this.blocks[number] = block;
  }

  /** Outside the tail, its block must be replaced too. */
  replace(doc: number, record: MemoryRecord): void {
    if (doc < this.tailStart) this.#decoded.set(doc, record);
    else {
      this.#bytes += bytesOf(record) - bytesOf(this.at(doc) as MemoryRecord);
      this.#tail[doc - this.tailStart] = record;
    }
  }

  #decode(doc: number): MemoryRecord {
    const number = this.blockNumberOf(doc);
    const json = (this.blocks[number] as Block).pages.lineAt(doc - (this.firstDocs[number] as number));
    const record = JSON.parse(json) as MemoryRecord;
    this.#decoded.set(doc, record, 2 * json.length);
    return record;
  }
}
