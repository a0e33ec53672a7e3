import { isRecallable, type Recallable } from "../domain/records.js";
import type { Engine } from "../engine/engine.js";
import { inScope, isNarrowed, readScope, type Scope } from "../view/scope.js";
import { Cues } from "./cues.js";
import type { Search } from "./gather.js";
import type { QuestionInput } from "./inputs.js";
import { findMeanings } from "./meanings.js";
import { askedAt } from "./now.js";
import { readQuestion } from "./question.js";
import { timelineOf } from "./timeline.js";
import { WordIndex } from "./word-index.js";
import { WordMatches } from "./word-matches.js";

const BREADTH_MIN = 100;

export interface Wanted {
  /** About how many results the caller can use. */
  count: number;
  narrow?: (record: Recallable) => boolean;
}

export interface Found extends Search {
  scope: Scope;
  warnings: string[];
}

/** Reads the question, and looks it up by words and by vectors. */
export async function find(engine: Engine, input: QuestionInput, { count, narrow }: Wanted): Promise<Found> {
  const view = await engine.views.of(input.userId);
  const scope = readScope(input, engine.settings.timeZone);
  const narrowed = isNarrowed(scope) || narrow !== undefined;
  const [timeline, index] = [timelineOf(view), view.project(WordIndex)];
  const question = readQuestion(input.query, askedAt(engine, input), { timeline, index });
  const words = new WordMatches(index, input.match === "vectors" ? [] : question.terms);
  const breadth = Math.max(BREADTH_MIN, 2 * count);

  const judge = (doc: number): boolean => {
    const record = view.records[doc];
    if (!record || !isRecallable(record) || !inScope(view, record, scope)) return false;
    const derived = timeline.places[doc]?.derived ?? [];
    return !narrow || narrow(record) || derived.some((one) => narrow(view.records[one] as Recallable));
  };
  // Records that arrive while the query is being embedded lie beyond the end of this, and are left out.
  const verdicts = new Int8Array(timeline.places.length);
  const admits = (doc: number): boolean => {
    if (verdicts[doc] === 0) verdicts[doc] = (!narrowed && timeline.places[doc]) || judge(doc) ? 1 : -1;
    return verdicts[doc] === 1;
  };

  const { value: meanings = [], warning } =
    input.match === "words" || view.records.length === 0
      ? {}
      : await findMeanings(engine, view, {
          text: question.gist,
          limit: breadth,
          summaries: timeline.summaries.length > 0,
          accept: narrowed ? (id): boolean => admits(timeline.docOf(id) ?? -1) : undefined,
          signal: engine.closing,
        });
  const cues = new Cues(question);
  return {
    view,
    scope,
    timeline,
    index,
    question,
    cues,
    words,
    meanings,
    breadth,
    admits,
    warnings: warning ? [warning] : [],
  };
}
