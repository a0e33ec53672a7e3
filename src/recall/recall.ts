import type { Item } from "../domain/item.js";
import type { Engine } from "../engine/engine.js";
import { toItem } from "../view/to-item.js";
import { Versions } from "../view/versions.js";
import { Context } from "./context.js";
import type { RecallInput } from "./inputs.js";
import { rank } from "./rank.js";
import { Timeline } from "./timeline.js";
import type { Trace } from "./trace.js";

export interface RecallResult {
  /** Ready for a prompt. Empty when nothing was found. */
  context: string;
  /** Of `context`, in o200k. */
  tokens: number;
  /** What `context` holds, in its order. */
  items: Item[];
  trace?: Trace;
  /** What recall had to do without, such as an embedder that failed. */
  warnings?: string[];
}

export async function recall(engine: Engine, input: RecallInput): Promise<RecallResult> {
  const { view, scope, ranked } = await rank(engine, input);
  const context = new Context(view.project(Timeline).speakers);
  for (const { record } of ranked.slice(0, 200)) {
    if (record.kind !== "turn" && record.madeBy === "rules") continue;
    const outdated = view.project(Versions).replacementOf(record, scope.asOf) !== undefined;
    context.add({ record, outdated }, input.maxTokens);
  }
  return { ...context.render(), items: context.quotes.map(({ record }) => toItem(view, record, scope.asOf)) };
}
