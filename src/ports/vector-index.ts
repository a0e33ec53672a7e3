import type { PackedVector } from "../domain/vector.js";

/** Summaries are kept apart from turns and entries, so that neither crowds the other out of a search. */
export type Collection = "entries" | "summaries";

export interface IndexedRecord {
  recordId: string;
  collection: Collection;
  /** One for each passage. */
  vectors: PackedVector[];
}

export interface VectorHit {
  recordId: string;
  /** The cosine of its nearest passage. */
  similarity: number;
  /** Which passage that is. */
  passage: number;
}

export interface VectorQuery {
  collection: Collection;
  vector: PackedVector;
  limit: number;
}

/** A vector server. It holds ids and vectors, never text, and may lag behind the store or hold stale points. */
export interface VectorIndex {
  /** Names the server and collections, with no secret. */
  readonly fingerprint: string;
  upsert(userId: string, records: readonly IndexedRecord[], signal?: AbortSignal): Promise<void>;
  remove(userId: string, recordIds: readonly string[], signal?: AbortSignal): Promise<void>;
  search(userId: string, query: VectorQuery & { among?: readonly string[] }): Promise<VectorHit[]>;
}
