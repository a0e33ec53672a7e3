import { type Memory, type Message, openMemory } from "../../src/index.js";
import { FakeEmbedder } from "../../src/testing/index.js";

export const USER = "large";

const HOUR_MS = 3_600_000;
const START = Date.parse("2021-01-01T09:00:00Z");
const TURNS_A_SITTING = 16;
const SITTINGS_A_BATCH = 50;
const VERBS = "bought repaired visited painted borrowed sold photographed cleaned measured ordered".split(" ");
const PEOPLE = "Noor Tomas Ingrid Femi Lucia Anders Priya Oskar Wen Farah Bruno Maeve".split(" ");
const PLACES = "Lisbon Tromsø Ghent Kyoto Tartu Cusco Leith Graz Split Accra Turku Lyon Perth Bergen".split(" ");
const THEMES = [
  "bicycle saddle pedal helmet chain tyre",
  "guitar amplifier piano violin drum songbook",
  "sofa kitchen boiler window carpet roof",
  "tent rucksack compass stove canoe map",
  "dog kennel leash cat aquarium parrot",
  "novel atlas diary bookshelf dictionary poem",
  "bread cheese oven teapot recipe soup",
  "laptop office printer desk invoice contract",
  "rose shed greenhouse tomato hedge spade",
  "camera easel canvas sculpture kiln sketch",
  "car ferry ticket caravan scooter suitcase",
  "racket football trainers kayak skis wetsuit",
].map((theme) => theme.split(" "));

/** Vectors of the default model's size, from hashed words, so that the store is built in a minute or two. */
export function openStore(store: string): Promise<Memory> {
  return openMemory({ store, llm: false, worker: false, embedder: new FakeEmbedder({ dimensions: 384 }) });
}

let seed = 1;

function pick<Option>(options: readonly Option[]): Option {
  seed = (seed * 48_271) % 0x7fffffff;
  return options[seed % options.length] as Option;
}

function sitting(number: number): Message[] {
  const theme = pick(THEMES);
  return Array.from({ length: TURNS_A_SITTING }, (_, turn) => ({
    speaker: turn % 2 ? "Ana" : "Ben",
    content: `I ${pick(VERBS)} a ${pick(theme)} and a ${pick(theme)} with ${pick(PEOPLE)} in ${pick(PLACES)} yesterday.`,
    at: new Date(START + number * 24 * HOUR_MS + turn * 60_000),
  }));
}

/** Adds a sitting a day until the user has this many entries. A store that has them is left as it is. */
export async function fill(memory: Memory, entries: number): Promise<void> {
  for (let status = await memory.status(); status.entries < entries; status = await memory.status()) {
    const days = Array.from({ length: SITTINGS_A_BATCH }, (_, day) => status.turns / TURNS_A_SITTING + day);
    await memory.add(days.flatMap(sitting), { userId: USER });
    await memory.flush();
  }
  await memory.summarize();
  await memory.work({ maxMs: 600_000 });
}
