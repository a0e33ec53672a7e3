export interface Reranker {
  /** How well each passage answers the query, as logits in input order: higher is better. */
  rerank(query: string, passages: string[], options: { signal?: AbortSignal }): Promise<number[]>;
}
