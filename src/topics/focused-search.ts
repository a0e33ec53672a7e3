import type { Engine } from "../engine/engine.js";
import type { SearchInput } from "../recall/inputs.js";
import { type SearchResult, search } from "../recall/search.js";

export type FocusedSearchResult = SearchResult;

export function searchWithFocus(engine: Engine, input: SearchInput): Promise<FocusedSearchResult> {
  return search(engine, input);
}
