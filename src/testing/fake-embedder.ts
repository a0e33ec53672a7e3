import { terms } from "../language/terms.js";
import type { Embedder, EmbedOptions } from "../ports/embedder.js";

function fnv1a(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

/** Instant vectors from hashed words: texts that share words are near. It knows nothing of meaning. */
export class FakeEmbedder implements Embedder {
  readonly fingerprint: string;
  readonly dimensions: number;
  readonly calls: { texts: string[]; purpose: EmbedOptions["purpose"] }[] = [];
  /** While this is set, every call rejects with it. */
  failure: Error | undefined;

  constructor({
    dimensions = 128,
    fingerprint = `fake-embedder/${dimensions}`,
  }: { dimensions?: number; fingerprint?: string } = {}) {
    this.dimensions = dimensions;
    this.fingerprint = fingerprint;
  }

  async embed(texts: string[], { purpose }: EmbedOptions): Promise<Float32Array[]> {
    this.calls.push({ texts, purpose });
    if (this.failure) throw this.failure;
    return texts.map((text) => {
      const vector = new Float32Array(this.dimensions);
      for (const hash of terms(text).map(fnv1a)) {
        const at = (hash >>> 1) % this.dimensions;
        vector[at] = (vector[at] as number) + (hash & 1 ? 1 : -1);
      }
      return vector;
    });
  }
}
