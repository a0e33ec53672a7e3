import { cosine, type PackedVector } from "../domain/vector.js";
import type { VectorHit } from "../ports/vector-index.js";

/** One collection of a user's vectors, searched by a full scan. */
export class VectorTable {
  readonly #byRecord = new Map<string, PackedVector[]>();
  bytes = 0;

  get size(): number {
    return this.#byRecord.size;
  }

  set(recordId: string, vectors: PackedVector[]): void {
    this.#byRecord.set(recordId, vectors);
    for (const vector of vectors) this.bytes += vector.values.length;
  }

  /** One for each passage of the record. */
  get(recordId: string): PackedVector[] | undefined {
    return this.#byRecord.get(recordId);
  }

  /** The nearest records that `accept` lets through, best first, with ties in order of id. */
  nearest(query: PackedVector, limit: number, accept?: (recordId: string) => boolean): VectorHit[] {
    const hits: VectorHit[] = [];
    for (const [recordId, vectors] of this.#byRecord) {
      if (accept && !accept(recordId)) continue;
      const similarities = vectors.map((vector) => cosine(query, vector));
      const similarity = Math.max(...similarities);
      hits.push({ recordId, similarity, passage: similarities.indexOf(similarity) });
    }
    return hits.sort((a, b) => b.similarity - a.similarity || (a.recordId < b.recordId ? -1 : 1)).slice(0, limit);
  }
}
