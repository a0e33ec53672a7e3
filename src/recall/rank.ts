import type { Recallable } from "../domain/records.js";
import { isRecallable } from "../domain/records.js";
import type { Engine } from "../engine/engine.js";
import { terms } from "../language/terms.js";
import { inScope, readScope, type Scope } from "../view/scope.js";
import type { UserView } from "../view/user-view.js";
import type { RecallInput, SearchInput } from "./inputs.js";

export interface Ranked {
  record: Recallable;
  score: number;
  passage?: number;
}

export interface Ranking {
  view: UserView;
  scope: Scope;
  terms: string[];
  ranked: Ranked[];
  warnings: string[];
}

export async function rank(engine: Engine, input: RecallInput | SearchInput): Promise<Ranking> {
  const view = await engine.views.of(input.userId);
  const scope = readScope(input, engine.settings.timeZone);
  const wanted = terms(input.query);
  const ranked = view.records
    .filter(isRecallable)
    .filter((record) => inScope(view, record, scope))
    .map((record) => ({ record, score: new Set(terms(record.text).filter((term) => wanted.includes(term))).size }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  return { view, scope, terms: wanted, ranked, warnings: [] };
}
