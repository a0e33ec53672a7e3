import type { Item } from "../domain/item.js";
import type { Recallable } from "../domain/records.js";
import type { Engine } from "../engine/engine.js";
import { toItem } from "../view/to-item.js";
import type { SearchInput } from "./inputs.js";
import { rank } from "./rank.js";
import type { Trace } from "./trace.js";

export interface SearchResult {
  /** Best first. */
  results: Item[];
  trace?: Trace;
  /** What the search had to do without, such as an embedder that failed. */
  warnings?: string[];
}

export async function search(
  engine: Engine,
  input: SearchInput,
  narrow?: (record: Recallable) => boolean,
): Promise<SearchResult> {
  const { view, scope, ranked } = await rank(engine, input);
  const results = ranked
    .filter(({ record }) => (input.kinds?.includes(record.kind) ?? true) && (narrow?.(record) ?? true))
    .slice(0, input.limit)
    .map(({ record, score }) => ({ ...toItem(view, record, scope.asOf), score }));
  return { results };
}
