import type { VectorHit } from "../ports/vector-index.js";

function bestFirst(a: VectorHit, b: VectorHit): number {
  return b.similarity - a.similarity || (a.recordId < b.recordId ? -1 : 1);
}

/** The best hits so far, with ties in order of id. Once full, it is a heap with the worst of them on top. */
export class BestHits {
  /** No hit below this similarity can enter. */
  floor = Number.NEGATIVE_INFINITY;
  readonly #hits: VectorHit[] = [];

  constructor(private readonly limit: number) {}

  admits(hit: VectorHit): boolean {
    return this.#hits.length < this.limit || bestFirst(hit, this.#hits[0] as VectorHit) < 0;
  }

  /** Takes a hit that it admits. */
  add(hit: VectorHit): void {
    if (this.#hits.length >= this.limit) this.#replaceWorst(hit);
    else if (this.#hits.push(hit) >= this.limit) this.#hits.sort(bestFirst).reverse();
    else return;
    this.floor = (this.#hits[0] as VectorHit).similarity;
  }

  sorted(): VectorHit[] {
    return this.#hits.toSorted(bestFirst);
  }

  #replaceWorst(hit: VectorHit): void {
    const heap = this.#hits;
    let at = 0;
    for (let child = 1; child < heap.length; child = 2 * at + 1) {
      const sibling = heap[child + 1];
      if (sibling && bestFirst(sibling, heap[child] as VectorHit) > 0) child++;
      if (bestFirst(heap[child] as VectorHit, hit) < 0) break;
      heap[at] = heap[child] as VectorHit;
      at = child;
    }
    heap[at] = hit;
  }
}
