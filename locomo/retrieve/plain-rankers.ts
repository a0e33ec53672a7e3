import type { Embedder } from "../../src/index.js";
import { terms } from "../../src/language/terms.js";

/** The positions of the texts that match a question, best first. */
export type Ranker = (question: string) => Promise<number[]>;

/** Lucene's defaults. */
const K1 = 1.2;
const B = 0.75;
const EMBEDDING_BATCH = 32;

function bestFirst(scores: number[]): number[] {
  return [...scores.keys()].sort((a, b) => (scores[b] as number) - (scores[a] as number));
}

export function bm25Ranker(texts: string[]): Ranker {
  const documents = texts.map(terms);
  const meanLength = documents.reduce((sum, { length }) => sum + length, 0) / documents.length;
  return async (question) => {
    const scores = documents.map(() => 0);
    for (const term of new Set(terms(question))) {
      const counts = documents.map((document) => document.filter((one) => one === term).length);
      const holders = counts.filter((count) => count > 0).length;
      const rarity = Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5));
      for (const [i, count] of counts.entries()) {
        const damping = K1 * (1 - B + (B * (documents[i] as string[]).length) / meanLength);
        scores[i] = (scores[i] as number) + (rarity * count * (K1 + 1)) / (count + damping);
      }
    }
    return bestFirst(scores).filter((i) => (scores[i] as number) > 0);
  };
}

function dot(a: Float32Array, b: Float32Array): number {
  return a.reduce((sum, value, i) => sum + value * (b[i] as number), 0);
}

export async function cosineRanker(texts: string[], embedder: Embedder): Promise<Ranker> {
  const vectors: Float32Array[] = [];
  for (let start = 0; start < texts.length; start += EMBEDDING_BATCH) {
    vectors.push(...(await embedder.embed(texts.slice(start, start + EMBEDDING_BATCH), { purpose: "document" })));
  }
  const lengths = vectors.map((vector) => Math.sqrt(dot(vector, vector)) || 1);
  return async (question) => {
    const [asked] = await embedder.embed([question], { purpose: "query" });
    return bestFirst(vectors.map((vector, i) => dot(vector, asked as Float32Array) / (lengths[i] as number)));
  };
}
