import type { Reranker } from "../../src/index.js";

/** A question is recalled at several budgets in a row. Only the first, which is the one timed, runs the model. */
export function rerankingOnce(reranker: Reranker): Reranker {
  let latest = { query: "", scores: new Map<string, number>() };
  return {
    async rerank(query: string, passages: string[], options: { signal?: AbortSignal }): Promise<number[]> {
      if (query !== latest.query) latest = { query, scores: new Map() };
      const { scores } = latest;
      const unscored = passages.filter((passage) => !scores.has(passage));
      const fresh = unscored.length === 0 ? [] : await reranker.rerank(query, unscored, options);
      for (const [i, passage] of unscored.entries()) scores.set(passage, fresh[i] as number);
      return passages.map((passage) => scores.get(passage) as number);
    },
  };
}
