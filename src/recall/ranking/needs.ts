import { isEntry, type MemoryRecord } from "../../domain/records.js";
import { verdictFor } from "../../facts/lasting.js";
import { MESSAGE_COLUMNS } from "../../language/sense/labels.js";
import { DocMap } from "../../user-index/doc-map.js";
import type { Projection, UserView } from "../../user-index/user-view.js";
import type { Found } from "../matching/find.js";
import { AT, type Signals } from "./weights.js";

const AREAS: readonly string[] = MESSAGE_COLUMNS.area.labels;
const FACETS: readonly string[] = MESSAGE_COLUMNS.facets.labels;
const VERDICTS_KEPT = 100_000;
const VERDICT_BYTES = 100;

/** Pairs of a label's number and the root of its chance. Facets are numbered after the areas. */
function numbered(chances: Record<string, number>, labels: readonly string[], first = 0): number[] {
  return Object.entries(chances)
    .filter(([label]) => labels.includes(label))
    .flatMap(([label, chance]) => [first + labels.indexOf(label), Math.sqrt(chance)]);
}

/** A statement's verdict in one flat list, which is much quicker to walk: the chance of a change, and then the pairs. */
function flatVerdictOf(record: MemoryRecord): number[] | null {
  if (!isEntry(record) || record.speaker === "assistant") return null;
  const { change, areas, facets } = verdictFor(record);
  return [change].concat(numbered(areas, AREAS), numbered(facets, FACETS, AREAS.length));
}

/** Each recall reads those of hundreds of records, so they are worked out once. */
class FlatVerdicts implements Projection {
  readonly #byDoc = new DocMap<number[] | null>(VERDICTS_KEPT);

  constructor(private readonly view: UserView) {}

  get bytes(): number {
    return this.#byDoc.size * VERDICT_BYTES;
  }

  add(): void {}

  remove(_: MemoryRecord, doc: number): void {
    this.#byDoc.delete(doc);
  }

  at(doc: number): number[] | null {
    const known = this.#byDoc.get(doc);
    return known === undefined ? this.#byDoc.set(doc, flatVerdictOf(this.view.at(doc) as MemoryRecord)) : known;
  }
}

/**
 * Gives a function that raises a record's signals to how well one of its statements serves what a message needs. A
 * question that names someone asks for a particular thing, whereas a request rests on whatever holds of the user in
 * that part of life.
 */
export function needsReader({ view, question: { need, speakers } }: Found): (signals: Signals, doc: number) => void {
  const verdicts = view.project(FlatVerdicts);
  const needed = [
    ...MESSAGE_COLUMNS.area.labels.map((label) => need.area[label]),
    ...MESSAGE_COLUMNS.facets.labels.map((label) => need.facets[label]),
  ].map(Math.sqrt);
  return (signals, doc) => {
    const verdict = verdicts.at(doc);
    if (!verdict) return;
    let area = 0;
    let facet = 0;
    for (let at = 1; at < verdict.length; at += 2) {
      const label = verdict[at] as number;
      const shared = (verdict[at + 1] as number) * (needed[label] as number);
      if (label < AREAS.length) area += shared;
      else facet += shared;
    }
    area = Math.max(signals[AT.area] as number, Math.min(1, area));
    signals[AT.area] = area;
    signals[AT.changes] = Math.max(signals[AT.changes] as number, verdict[0] as number);
    if (speakers.length > 0) return;
    signals[AT.facet] = Math.max(signals[AT.facet] as number, Math.min(1, facet));
    signals[AT.areaForTask] = need.intent.task * area;
  };
}
