import type { Entry } from "../domain/records.js";
import { hasSubstance } from "../language/substance.js";
import { termOf, terms, words } from "../language/terms.js";
import { wordSet } from "../language/word-set.js";
import { paced } from "./pace.js";

const READ_CHARS = 600;
/** With several places for each term, two terms that collide in one still differ in the others. */
const PLACES_PER_TERM = 4;
/** A term that occurs once links nothing, so it must not drown those that do. */
const LONE_TERM_WEIGHT = 0.4;
const NUMBER_OR_LETTER = /^(?:\d|[a-z]$)/;
/** When and how a thing was told, which any subject shares. */
const FRAMING = wordSet(`
  asked called named replied says mentioned first one two three four five six seven eight nine ten weekend evening
  january february march april june july august september october november december
  monday tuesday wednesday thursday friday saturday sunday`);

/** The terms of the names of those who speak. They open most entries, and say nothing of what one is about. */
export function speakerTerms(entries: readonly Entry[]): Set<string> {
  return new Set([...new Set(entries.map(({ speaker }) => speaker ?? ""))].flatMap(terms));
}

/** The words that say what an entry is about, by their terms. */
export function tellingWords({ text }: Entry, names: ReadonlySet<string>): Map<string, string> {
  const telling = new Map<string, string>();
  for (const word of words(text.slice(0, READ_CHARS))) {
    const term = termOf(word);
    if (term === "" || names.has(term) || FRAMING.has(word) || NUMBER_OR_LETTER.test(word)) continue;
    if (hasSubstance(word)) telling.set(term, word);
  }
  return telling;
}

/** A term, an event or a topic, as the entries that have it share it. */
export interface Feature {
  hash: number;
  count: number;
}

function fnv1a(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}

/** For each entry, its terms and its event. */
export async function featuresOf(entries: readonly Entry[]): Promise<Feature[][]> {
  const names = speakerTerms(entries);
  const known = new Map<string, Feature>();
  const counted = (name: string): Feature => {
    const feature = known.get(name) ?? { hash: fnv1a(name), count: 0 };
    if (feature.count++ === 0) known.set(name, feature);
    return feature;
  };
  const lists: Feature[][] = [];
  await paced(entries, 1000, (entry) => {
    lists.push([...tellingWords(entry, names).keys(), ...(entry.eventId ? [entry.eventId] : [])].map(counted));
  });
  return lists;
}

/** Adds hashed features to a vector, the rarer among `total` entries the heavier, at about this length in all. */
export function addFeatures(vector: Float32Array, features: readonly Feature[], total: number, length: number): void {
  const weights = features.map(({ count }) => Math.log(1 + total / count) * (count === 1 ? LONE_TERM_WEIGHT : 1));
  const unit = length / Math.sqrt(PLACES_PER_TERM * weights.reduce((sum, weight) => sum + weight * weight, 0));
  for (let i = 0; i < features.length; i++) {
    let { hash } = features[i] as Feature;
    const step = (weights[i] as number) * unit;
    for (let place = 0; place < PLACES_PER_TERM; place++) {
      hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
      const at = ((hash >>> 8) & 0x7fffff) % vector.length;
      vector[at] = (vector[at] as number) + (hash < 0 ? -step : step);
    }
  }
}
