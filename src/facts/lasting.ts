import type { Entry, MemoryRecord, Verdict } from "../domain/records.js";
import { isEntry } from "../domain/records.js";
import { DAY_MS } from "../domain/time.js";
import { byWords } from "../language/sense/readers.js";
import { verdictOf } from "../language/sense/verdict.js";
import type { Listing } from "../user-index/listing.js";
import type { RecordList } from "../user-index/record-list.js";
import type { Projection, UserView } from "../user-index/user-view.js";
import { SLOT_TOPICS } from "./topics/areas.js";

const ANY_PART = "";
const AT_LEAST = { lasting: 0.3, facet: 0.08, area: 0.15, core: 0.15, change: 0.3 };

const judgedOnReading = new WeakMap<Entry, Verdict>();

/** One that has none, such as an entry of release 1 or the rules' question with its answer, is judged by its words. */
export function verdictFor(entry: Entry): Verdict {
  if (entry.verdict) return entry.verdict;
  if (!judgedOnReading.has(entry)) judgedOnReading.set(entry, verdictOf(byWords().sentences.read(entry.text)));
  return judgedOnReading.get(entry) as Verdict;
}

/** How surely an entry belongs in the profile. A model's word stands, and where it gave none, its scores speak. */
export function coreOf(entry: Entry): number {
  const { core, importance, abstraction, madeBy, verdict, slot } = entry;
  if (core !== undefined)
    return core ? 0.7 + 0.3 * importance : 0.3 * importance * (verdictFor(entry).core + abstraction);
  const byScores = madeBy === "rules" && verdict ? 0 : importance * abstraction;
  return Math.max(verdictFor(entry).core, byScores, slot !== undefined && SLOT_TOPICS.has(slot) ? 0.9 : 0);
}

/** Whether a person states it. The rules' question with its answer, and cause with its effect, only repeat a fact. */
export function isStatement({ speaker, kind, madeBy, cites, spans = [] }: Entry): boolean {
  const repeats = kind === "relation" && madeBy === "rules" && (cites.length > 1 || spans.length > 1);
  return speaker !== "assistant" && !repeats;
}

/** The facets and areas under which a statement is kept, or a message looks for one. */
export function keysOf({ facets, areas }: Pick<Verdict, "facets" | "areas">, atLeast = AT_LEAST.facet): string[] {
  const likely = (chances: Record<string, number>, least: number): string[] =>
    Object.keys(chances).filter((label) => label !== "none" && (chances[label] as number) >= least);
  return [...likely(facets, atLeast), ...likely(areas, AT_LEAST.area).map((area) => `area ${area}`)];
}

function partsOfLife(record: MemoryRecord): string[] {
  if (!isEntry(record) || !isStatement(record)) return [];
  const verdict = verdictFor(record);
  const keys = coreOf(record) >= AT_LEAST.core ? ["core"] : [];
  if (verdict.lasting >= AT_LEAST.lasting || verdict.change >= AT_LEAST.change)
    keys.push(...(isAhead(record, record.saidAt) ? ["plan"] : []), ...keysOf(verdict));
  return keys.length > 0 ? [...keys, ANY_PART] : keys;
}

const BY_PART_OF_LIFE: Listing = { name: "part of life", keysOf: partsOfLife };

/** What people have said that holds for long, or that changes such a thing, by the part of life that it is about. */
export class Lasting implements Projection {
  static readonly listings = [BY_PART_OF_LIFE];
  readonly bytes = 0;
  #revision = 0;

  constructor(private readonly view: UserView) {}

  add({ kind }: MemoryRecord): void {
    if (kind !== "turn" && kind !== "summary") this.#revision++;
  }

  remove(record: MemoryRecord): void {
    this.add(record);
  }

  /** Changes whenever anything that was worked out from the entries could. Vectors arrive in order, so the last tells. */
  get stamp(): string {
    const latest = this.view.lists(BY_PART_OF_LIFE).postings(ANY_PART).at(-1);
    return `${this.#revision} ${latest !== undefined && this.view.vectors.entries.has(latest)}`;
  }

  /** Under a facet or an area, or under "core" or "plan", in order of arrival. */
  under(key: string): RecordList<Entry> {
    return this.view.lists<Entry>(BY_PART_OF_LIFE).records(key);
  }

  docsUnder(key: string): readonly number[] {
    return this.view.lists(BY_PART_OF_LIFE).postings(key);
  }
}

/** Whether it tells of days that begin after it was said, and have not ended by `now`. */
export function isAhead({ occurredAt, saidAt }: Entry, now: number | undefined): boolean {
  if (!occurredAt || saidAt === undefined || now === undefined) return false;
  return Date.parse(occurredAt.from) > saidAt && Date.parse(occurredAt.to) + DAY_MS > now;
}
