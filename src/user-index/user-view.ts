import { append } from "../domain/lists.js";
import { inParts, paced, pacedWhile } from "../domain/pace.js";
import {
  type Curation,
  type Entry,
  type ExpiredTurn,
  isRecallable,
  type MemoryRecord,
  type Recallable,
  type Tombstone,
  type Turn,
} from "../domain/records.js";
import type { PackedVector } from "../domain/vector.js";
import { type BlockVectors, blockOf, fullBlocks } from "../ports/block-store.js";
import type { Delta, Version } from "../ports/store.js";
import type { Collection } from "../ports/vector-index.js";
import { BY_ID, BY_KIND, isGap, type Listing } from "./listing.js";
import { Lists } from "./lists.js";
import { placeIn } from "./ordered-lists.js";
import type { Outline } from "./outlines.js";
import { type Overwrite, type Projection, type ProjectionClass, Projections } from "./projections.js";
import { RecordTable, type Successors } from "./record-table.js";
import { VectorTable } from "./vector-table.js";

export type { Projection };

const OVERWRITES_AT_ONCE = 200;

function gapAt(seq: number): Tombstone {
  return { kind: "tombstone", id: "", seq, conversationId: "", key: "", digest: "" };
}

export function collectionOf({ kind }: Pick<MemoryRecord, "kind">): Collection {
  return kind === "summary" ? "summaries" : "entries";
}

class Retirements implements Projection {
  readonly bytes = 0;
  readonly byId = new Map<string, Curation>();

  constructor(view: UserView) {
    for (const curation of view.ofKind("curation")) this.add(curation);
  }

  add(record: MemoryRecord): void {
    if (record.kind === "curation") for (const id of record.retired) this.byId.set(id, record);
  }
}

/**
 * One user's records in memory. Indexes know a record by its `doc`: its place in order of arrival.
 * Changes are applied in place, so a record that was here before an `await` may be gone after it.
 */
export class UserView {
  readonly table: RecordTable;
  readonly vectors: Record<Collection, VectorTable> = { entries: new VectorTable(), summaries: new VectorTable() };
  version: Version | undefined;
  /** How many records have been removed or overwritten since it was loaded. */
  removals = 0;
  /** The numbers of the blocks of which the store may lack a copy. */
  readonly uncopied = { records: new Set<number>(), vectors: new Set<number>() };
  readonly #lists = new Map<Listing, Lists>();
  readonly #projections: Projections<UserView> = new Projections<UserView>(this);

  constructor(
    readonly userId: string,
    /** Of the embedder whose vectors it holds. */
    readonly fingerprint?: string,
    /** What its blocks are packed with. A view that is given no version packs none. */
    private readonly listings?: readonly Listing[],
  ) {
    this.table = new RecordTable(listings ?? []);
  }

  get bytes(): number {
    const parts = [this.table, this.#projections, ...Object.values(this.vectors), ...this.#lists.values()];
    return parts.reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** A view of these records alone, with no vectors, which no cache keeps up to date. */
  static async of(userId: string, records: MemoryRecord[]): Promise<UserView> {
    const view = new UserView(userId);
    await view.apply({ records, vectors: [] });
    return view;
  }

  /**
   * Applies changes, and gives way to other callers. The latest records go first and come last, so that in between
   * no record lacks one that it was made from.
   */
  async apply(delta: Pick<Delta, "records" | "vectors"> & Partial<Delta>): Promise<void> {
    const { removed = [], replaced = [], records, vectors, version } = delta;
    await this.#overwrite([...removed.map(gapAt), ...replaced]);
    await paced(records, (record) => this.table.push(record));
    while (version && this.table.blocks.length < fullBlocks(version)) {
      this.uncopied.records.add(this.table.blocks.length);
      this.table.pushBlock(await this.table.packTail());
    }
    await this.prepareLists(BY_ID, BY_KIND);
    await paced(vectors, ({ recordId, vectors: passages }) => {
      const doc = this.docOf(recordId);
      if (doc === undefined) return;
      const outline = this.table.outlineAt(doc) as Outline;
      this.vectors[collectionOf(outline)].put(doc, passages);
      this.uncopied.vectors.add(blockOf(outline.seq));
    });
    this.version = version;
  }

  /** Takes over a block's vectors, of which it has none yet. The few of summaries then move to their own table. */
  adoptVectors(number: number, { seqs, scales, values }: Omit<BlockVectors, "isCopy">): void {
    const { entries, summaries } = this.vectors;
    const docs = this.table.docsOfSeqs(number, seqs);
    entries.adopt(docs, scales, values);
    const all = this.lists(BY_KIND).postings("summary");
    const placeOf = (block: number): number => placeIn(all, this.table.firstDocs[block] ?? this.size, (doc) => doc);
    for (const doc of all.slice(placeOf(number), placeOf(number + 1)).filter((one) => entries.has(one))) {
      summaries.put(doc, entries.passagesOf(doc));
      entries.remove(doc);
    }
  }

  /** One more than the last `doc`. */
  get size(): number {
    return this.table.size;
  }

  /** Where a record has been removed, this is a blank tombstone. */
  at(doc: number): MemoryRecord | undefined {
    return this.table.at(doc);
  }

  *[Symbol.iterator](): Iterator<MemoryRecord> {
    for (let doc = 0; doc < this.size; doc++)
      if (!isGap(this.at(doc) as MemoryRecord)) yield this.at(doc) as MemoryRecord;
  }

  /** Decodes the whole user, as do `ofKind` and `entries` for their part. Look records up with `lists` where you can. */
  all(): MemoryRecord[] {
    return [...this];
  }

  /** In order of arrival. */
  docsOfKind(...kinds: MemoryRecord["kind"][]): number[] {
    const lists = kinds.map((kind) => this.lists(BY_KIND).postings(kind));
    return ([] as number[]).concat(...lists).sort((a, b) => a - b);
  }

  ofKind<Kind extends MemoryRecord["kind"]>(...kinds: Kind[]): (MemoryRecord & { kind: Kind })[] {
    return this.docsOfKind(...kinds).map((doc) => this.at(doc) as MemoryRecord & { kind: Kind });
  }

  entries(): Entry[] {
    return this.ofKind("fact", "relation");
  }

  docOf(id: string): number | undefined {
    return this.lists(BY_ID).postings(id)[0];
  }

  /** Whether this very record is still here. */
  holds(record: MemoryRecord): boolean {
    return this.get(record.id) === record;
  }

  get(id: string): MemoryRecord | undefined {
    return this.at(this.docOf(id) ?? -1);
  }

  /** The vector of a record's first passage. */
  vectorOf(record: MemoryRecord): PackedVector | undefined {
    return this.vectors[collectionOf(record)].get(this.docOf(record.id) ?? -1);
  }

  get hasRetirements(): boolean {
    return this.project(Retirements).byId.size > 0;
  }

  /** The curation that has hidden this entry, if any. */
  retiredBy(id: string): Curation | undefined {
    return this.project(Retirements).byId.get(id);
  }

  /** The turns behind a record. A turn stands behind itself. */
  turnsBehind(record: Recallable): (Turn | ExpiredTurn)[] {
    if (record.kind === "turn") return [record];
    return record.cites.map((id) => this.get(id)).filter((turn) => turn?.kind === "turn" || turn?.kind === "expired");
  }

  lists<Listed extends MemoryRecord = MemoryRecord>(listing: Listing): Lists<Listed> {
    let lists = this.#lists.get(listing);
    if (!lists) {
      // Said of every user, or only the large ones would fail.
      if (this.listings?.includes(listing) === false) throw new Error(`Add "${listing.name}" to the stored listings.`);
      lists = new Lists(listing, this.table);
      this.#lists.set(listing, lists);
    }
    return lists as Lists<Listed>;
  }

  /** Does the work that reading these lists would, and gives way to other callers meanwhile. */
  async prepareLists(...listings: readonly Listing[]): Promise<void> {
    for (const lists of listings.map((listing) => this.lists(listing))) {
      await pacedWhile(
        () => lists.isBehind,
        () => lists.step(),
      );
    }
  }

  /** This view's instance of a projection, built on first use and brought up to date. */
  project<P extends Projection>(Kind: ProjectionClass<UserView, P>): P {
    return this.#projections.get(Kind);
  }

  /** Does the work of `project` ahead of it, and gives way to other callers meanwhile. */
  async prepare(...Kinds: ProjectionClass<UserView>[]): Promise<void> {
    for (const Kind of Kinds) {
      await this.prepareLists(...(Kind.listings ?? []));
      await this.#projections.prepare(Kind);
    }
  }

  /** Puts each record in the place of the one with its `seq`. */
  async #overwrite(successors: readonly MemoryRecord[]): Promise<void> {
    const { table } = this;
    const byBlock = new Map<number, [doc: number, successor: MemoryRecord][]>();
    for (const successor of successors.toSorted((a, b) => b.seq - a.seq)) {
      const doc = table.docOfSeq(successor.seq);
      // One that was removed while the view was being loaded may never have been in it.
      if (doc !== undefined) append(byBlock, table.blockNumberOf(doc), [doc, successor]);
    }
    for (const [number, inBlock] of byBlock) {
      if (number < table.blocks.length) await this.#overwriteInBlock(number, inBlock);
      else for await (const part of inParts(inBlock, OVERWRITES_AT_ONCE)) this.#overwriteInTail(part);
    }
  }

  async #overwriteInBlock(number: number, successors: Successors): Promise<void> {
    const amended = await this.table.amend(number, successors);
    const changes = this.#replaceRecords(successors);
    this.table.replaceBlock(number, amended.block);
    for (const lists of this.#lists.values()) lists.replaceBlock(number, amended);
    this.#projections.overwrite(changes);
    this.uncopied.records.add(number);
    this.uncopied.vectors.add(number);
  }

  #overwriteInTail(successors: Successors): void {
    const changes = this.#replaceRecords(successors);
    for (const lists of this.#lists.values())
      for (const { doc, old, successor } of changes) lists.replaceInTail(doc, old, successor);
    this.#projections.overwrite(changes);
  }

  /** Returns the changes in order of arrival, for the lists and projections to follow before the next `await`. */
  #replaceRecords(latestFirst: Successors): Overwrite[] {
    return latestFirst.toReversed().map(([doc, successor]) => {
      const old = this.at(doc) as MemoryRecord;
      if (!isRecallable(successor) || !isRecallable(old) || successor.text !== old.text)
        this.vectors[collectionOf(old)].remove(doc);
      this.table.replace(doc, successor);
      this.removals++;
      return { doc, old, successor };
    });
  }
}
