import { cosine, type PackedVector } from "../../domain/vector.js";
import type { Engine } from "../../jobs/engine.js";
import { terms } from "../../language/terms.js";
import type { Projection, UserView } from "../../user-index/user-view.js";

const TEXT_CHARS = 400;
const KEPT_MAX = 2000;

/** Vectors of texts that no record holds, such as a branch's names. They go with the view, so `forget` reaches them. */
class MadeOnReading implements Projection {
  readonly vectors = new Map<string, PackedVector>();

  get bytes(): number {
    const [first] = this.vectors.values();
    return this.vectors.size * (TEXT_CHARS + (first?.values.length ?? 0));
  }

  add(): void {
    if (this.vectors.size > KEPT_MAX) this.vectors.clear();
  }
}

/** What a comparison by meaning needs. */
export interface Comparing {
  engine: Pick<Engine, "vectors" | "closing">;
  view: UserView;
  byMeaning: boolean;
}

/** How near each text is to a query, as a cosine. `undefined` when there is nothing to tell apart, or no embedder works. */
export async function likeness(
  { engine: { vectors, closing }, view, byMeaning }: Comparing,
  query: string,
  texts: readonly string[],
): Promise<number[] | undefined> {
  if (!byMeaning || texts.length < 2 || terms(query).length === 0) return undefined;
  const { value: asked } = await vectors.embedQuery(query.slice(0, TEXT_CHARS), closing);
  if (!asked) return undefined;
  const kept = view.project(MadeOnReading).vectors;
  const clipped = texts.map((text) => text.slice(0, TEXT_CHARS));
  const known = new Map(clipped.map((text) => [text, kept.get(text)]));
  const missing = [...known.keys()].filter((text) => !known.get(text));
  const made = missing.length === 0 ? [] : (await vectors.embedUnstored(missing, closing)).value;
  if (!made) return undefined;
  for (const [at, text] of missing.entries()) {
    known.set(text, made[at]);
    kept.set(text, made[at] as PackedVector);
  }
  return clipped.map((text) => cosine(asked, known.get(text) as PackedVector));
}
