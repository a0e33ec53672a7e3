import { MemoryError } from "../domain/memory-error.js";
import type { PackedVector } from "../domain/vector.js";
import type { VectorHit } from "../ports/vector-index.js";
import { bandsOfRows } from "./bands.js";
import { dotProducts } from "./dot-products.js";

/** The consecutive rows that hold a record's passages. */
interface Span {
  recordId: string;
  first: number;
  count: number;
}

const GROWTH = 1.5;
const SPAN_BYTES = 100;

function compareIds(a: Span, b: Span): number {
  return Number(a.recordId > b.recordId) - Number(a.recordId < b.recordId);
}

/** One collection of a user's vectors, searched by a full scan. */
export class VectorTable {
  readonly #spans = new Map<string, Span>();
  /** By row. A row whose record has been given new vectors has no owner, and goes when the table next grows. */
  #owners: (Span | undefined)[] = [];
  #values = new Int8Array(0);
  #scales = new Float64Array(0);
  #dimensions = 0;

  get size(): number {
    return this.#spans.size;
  }

  get bytes(): number {
    return this.#values.byteLength + this.#scales.byteLength + this.size * SPAN_BYTES;
  }

  set(recordId: string, vectors: PackedVector[]): void {
    for (const vector of vectors) {
      this.#dimensions ||= vector.values.length;
      this.#checkSize(vector);
    }
    const old = this.#spans.get(recordId);
    if (old) this.#owners.fill(undefined, old.first, old.first + old.count);
    if (this.#owners.length + vectors.length > this.#scales.length) this.#grow(vectors.length);
    const span = { recordId, first: this.#owners.length, count: vectors.length };
    this.#spans.set(recordId, span);
    for (const { values, scale } of vectors) {
      const row = this.#owners.push(span) - 1;
      this.#values.set(values, row * this.#dimensions);
      this.#scales[row] = scale;
    }
  }

  /** One for each passage of the record. They are views of the table, and not to be written to. */
  get(recordId: string): PackedVector[] | undefined {
    const span = this.#spans.get(recordId);
    if (!span) return undefined;
    const vectors: PackedVector[] = [];
    for (let row = span.first; row < span.first + span.count; row++) {
      vectors.push({ values: this.#rows(row, row + 1), scale: this.#scales[row] as number });
    }
    return vectors;
  }

  /** The nearest records that `accept` lets through, best first, with ties in order of id. */
  nearest(query: PackedVector, limit: number, accept?: (recordId: string) => boolean): VectorHit[] {
    if (this.#owners.length === 0 || limit < 1) return [];
    this.#checkSize(query);
    const dots = dotProducts(query.values, this.#rows(0, this.#owners.length));
    const hits: VectorHit[] = [];
    const met = new Set<Span>();
    for (const band of bandsOfRows(dots, this.#scales, query.scale, limit)) {
      const ranked = band
        .filter((row) => this.#owners[row])
        .map((row) => ({
          row,
          span: this.#owners[row] as Span,
          similarity: (dots[row] as number) * query.scale * (this.#scales[row] as number),
        }))
        .sort((a, b) => b.similarity - a.similarity || compareIds(a.span, b.span));
      for (const { row, span, similarity } of ranked) {
        if (met.has(span)) continue;
        if (span.count > 1) met.add(span);
        if (accept && !accept(span.recordId)) continue;
        if (hits.push({ recordId: span.recordId, similarity, passage: row - span.first }) >= limit) return hits;
      }
    }
    return hits;
  }

  #rows(first: number, end: number): Int8Array {
    return this.#values.subarray(first * this.#dimensions, end * this.#dimensions);
  }

  #checkSize({ values }: PackedVector): void {
    if (values.length === this.#dimensions) return;
    throw new MemoryError({
      code: "EMBEDDER_MISMATCH",
      problem: `A vector has ${values.length} dimensions where the stored ones have ${this.#dimensions}.`,
      remedy: "Go back to the embedder that made them, or replace them with reindex.",
    });
  }

  #grow(extraRows: number): void {
    const owners = this.#owners.filter((owner) => owner !== undefined);
    const scales = new Float64Array(Math.ceil((owners.length + extraRows) * GROWTH));
    const values = new Int8Array(scales.length * this.#dimensions);
    for (let row = 0; row < owners.length; ) {
      const span = owners[row] as Span;
      values.set(this.#rows(span.first, span.first + span.count), row * this.#dimensions);
      for (let i = 0; i < span.count; i++) scales[row + i] = this.#scales[span.first + i] as number;
      span.first = row;
      row += span.count;
    }
    this.#owners = owners;
    this.#values = values;
    this.#scales = scales;
  }
}
