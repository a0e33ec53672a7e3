import { asMemoryError, MemoryError } from "../domain/memory-error.js";
import { type PackedVector, packVector } from "../domain/vector.js";
import type { Embedder, EmbedOptions } from "../ports/embedder.js";
import type { Reporter } from "../ports/reporter.js";
import type { Ledger } from "../ports/store.js";
import type { VectorHit, VectorIndex, VectorQuery } from "../ports/vector-index.js";
import type { UserView } from "../view/user-view.js";

/** What a step that can be done without gives: its value, or why the caller has to do without. */
export type Attempt<Value> = { value: Value; warning?: undefined } | { value?: undefined; warning?: string };

function unusable(problem: string): MemoryError {
  return new MemoryError({
    code: "PROVIDER_REFUSED",
    problem,
    remedy: "Nothing was stored from it. Check the embedder's model and dimensions.",
  });
}

/** The embedder and the place where its vectors are searched: in the user's view, or on a vector server. */
export class VectorSpace {
  constructor(
    private readonly ledger: Ledger,
    private readonly reporter: Reporter,
    public embedder: Embedder | undefined,
    public index: VectorIndex | undefined,
  ) {}

  /** Refuses an embedder other than the one that made the store's vectors. */
  async checkEmbedder(): Promise<void> {
    const stored = await this.ledger.setting("embedder");
    if (!this.embedder || stored === undefined || stored === this.embedder.fingerprint) return;
    throw new MemoryError({
      code: "EMBEDDER_MISMATCH",
      problem: `The store's vectors come from "${stored}", but it was opened with "${this.embedder.fingerprint}".`,
      remedy: "Open it with the first, or move it to the second with reindex.",
    });
  }

  /** Embeds documents for storing. The first to do so ties the store to its embedder and size. */
  async embedDocuments(embedder: Embedder, texts: string[], signal: AbortSignal): Promise<PackedVector[]> {
    const vectors = await this.#embed(embedder, texts, { purpose: "document", signal });
    await this.ledger.putSetting("embedder", embedder.fingerprint);
    await this.checkEmbedder();
    const size = String(vectors[0]?.values.length);
    const stored = await this.ledger.putSetting(`dimensions of ${embedder.fingerprint}`, size);
    if (stored !== size) throw unusable(`The embedder returned ${size} dimensions where the store has ${stored}.`);
    return vectors;
  }

  /** Never rejects: with no embedder there is no value, and after a failure there is a warning too. */
  async embedQuery(text: string, signal?: AbortSignal): Promise<Attempt<PackedVector>> {
    const { embedder } = this;
    if (!embedder) return {};
    return this.#attempt(async () => {
      await this.checkEmbedder();
      return (await this.#embed(embedder, [text], { purpose: "query", signal }))[0] as PackedVector;
    });
  }

  /** The nearest records of the view that `accept` lets through. Never rejects. */
  async nearest(
    view: UserView,
    query: VectorQuery,
    accept?: (recordId: string) => boolean,
  ): Promise<Attempt<VectorHit[]>> {
    const { index } = this;
    if (!index) return { value: view.vectors[query.collection].nearest(query.vector, query.limit, accept) };
    return this.#attempt(async () => {
      const among = accept && view.records.map(({ id }) => id).filter(accept);
      const hits = await index.search(view.userId, { ...query, among });
      return hits.filter(({ recordId }) => view.get(recordId) !== undefined);
    });
  }

  async #attempt<Value>(step: () => Promise<Value>): Promise<Attempt<Value>> {
    try {
      return { value: await step() };
    } catch (cause) {
      const error = asMemoryError(cause);
      this.reporter.problem(error);
      return { warning: `Searched by words only. ${error.message}` };
    }
  }

  async #embed(embedder: Embedder, texts: string[], options: EmbedOptions): Promise<PackedVector[]> {
    const vectors = await embedder.embed(texts, options);
    if (vectors?.length !== texts.length) {
      throw unusable(`The embedder returned ${vectors?.length ?? "no"} vectors for ${texts.length} texts.`);
    }
    const size = embedder.dimensions ?? vectors[0]?.length;
    return vectors.map((vector) => {
      if (!size || vector?.length !== size) {
        throw unusable(`The embedder returned ${vector?.length} dimensions instead of ${size}.`);
      }
      if (!vector.every(Number.isFinite)) throw unusable("The embedder returned a value that is not a finite number.");
      return packVector(vector);
    });
  }
}
