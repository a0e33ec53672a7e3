import {
  type Curation,
  type ExpiredTurn,
  isRecallable,
  type MemoryRecord,
  type Recallable,
  type Turn,
} from "../domain/records.js";
import type { PackedVector } from "../domain/vector.js";
import type { Delta, Version } from "../ports/store.js";
import type { Collection } from "../ports/vector-index.js";
import { VectorTable } from "./vector-table.js";

/** A structure worked out from a user's records, such as the word index. It only ever grows. */
export interface Projection {
  /** Called once for each record, in order of arrival. */
  add(record: MemoryRecord): void;
  /** Roughly what it holds in memory. */
  readonly bytes: number;
}

type ProjectionClass<P extends Projection> = new (view: UserView) => P;

const RECORD_OVERHEAD_BYTES = 600;

export function collectionOf(record: MemoryRecord): Collection {
  return record.kind === "summary" ? "summaries" : "entries";
}

/** One user's records in memory. Additions are applied in place; after a removal the cache builds a new view. */
export class UserView {
  /** In order of arrival. */
  readonly records: MemoryRecord[] = [];
  readonly vectors: Record<Collection, VectorTable> = { entries: new VectorTable(), summaries: new VectorTable() };
  version: Version | undefined;
  readonly #byId = new Map<string, MemoryRecord>();
  readonly #retired = new Map<string, Curation>();
  readonly #projections = new Map<ProjectionClass<Projection>, { projection: Projection; fed: number }>();
  #recordBytes = 0;

  constructor(
    readonly userId: string,
    /** Of the embedder whose vectors it holds. */
    readonly fingerprint?: string,
  ) {}

  get bytes(): number {
    let bytes = this.#recordBytes + this.vectors.entries.bytes + this.vectors.summaries.bytes;
    for (const { projection } of this.#projections.values()) bytes += projection.bytes;
    return bytes;
  }

  apply(delta: Pick<Delta, "records" | "vectors"> & { version?: Version }): void {
    for (const record of delta.records) {
      this.records.push(record);
      this.#byId.set(record.id, record);
      this.#recordBytes += RECORD_OVERHEAD_BYTES + (isRecallable(record) ? record.text.length : 0);
      if (record.kind === "curation") for (const id of record.retired) this.#retired.set(id, record);
    }
    for (const { recordId, vectors } of delta.vectors) {
      const record = this.#byId.get(recordId);
      if (record) this.vectors[collectionOf(record)].set(recordId, vectors);
    }
    this.version = delta.version;
  }

  get(id: string): MemoryRecord | undefined {
    return this.#byId.get(id);
  }

  /** The vector of a record's first passage. */
  vectorOf(record: MemoryRecord): PackedVector | undefined {
    return this.vectors[collectionOf(record)].get(record.id)?.[0];
  }

  /** Whether the curator has hidden this entry. */
  isRetired(id: string): boolean {
    return this.#retired.has(id);
  }

  retiredBy(id: string): Curation | undefined {
    return this.#retired.get(id);
  }

  /** The turns behind a record. A turn stands behind itself. */
  turnsBehind(record: Recallable): (Turn | ExpiredTurn)[] {
    if (record.kind === "turn") return [record];
    return record.cites
      .map((id) => this.#byId.get(id))
      .filter((turn) => turn?.kind === "turn" || turn?.kind === "expired");
  }

  /** This view's instance of a projection, built on first use and brought up to date. */
  project<P extends Projection>(Kind: ProjectionClass<P>): P {
    const slot = this.#projections.get(Kind) ?? { projection: new Kind(this), fed: 0 };
    this.#projections.set(Kind, slot);
    while (slot.fed < this.records.length) slot.projection.add(this.records[slot.fed++] as MemoryRecord);
    return slot.projection as P;
  }
}
