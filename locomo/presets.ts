/** How memory is built. Presets that build it alike share a store. */
export interface Build {
  extractionMode: "event" | "flat";
  separateCalls: boolean;
  /** Where summaries take their seeds from. Left out, none are written. */
  summaries?: "historical" | "global";
}

export type Preset = { about: string } & (
  | { reader: "recall"; build: Build; match?: "words" | "vectors"; effort?: "deep" }
  | { reader: "paper"; build: Build }
  | { reader: "bm25" | "dense" | "full"; build?: undefined }
);

const EVENTS: Build = { extractionMode: "event", separateCalls: false };
const DEFAULTS: Build = { ...EVENTS, summaries: "historical" };

export const PRESETS = {
  ours: { about: "eventmem with its defaults", reader: "recall", build: DEFAULTS },
  deep: { about: "eventmem with the reranker", reader: "recall", build: DEFAULTS, effort: "deep" },
  words: { about: "eventmem's ranker, matching by words only", reader: "recall", build: DEFAULTS, match: "words" },
  vectors: {
    about: "eventmem's ranker, matching by vectors only",
    reader: "recall",
    build: DEFAULTS,
    match: "vectors",
  },
  flat: {
    about: "eventmem with facts, and no relations or summaries",
    reader: "recall",
    build: { ...EVENTS, extractionMode: "flat" },
  },
  event: { about: "eventmem with facts and relations, and no summaries", reader: "recall", build: EVENTS },
  "event-summaries": {
    about: "eventmem with facts, relations and summaries, which is the default",
    reader: "recall",
    build: DEFAULTS,
  },
  paper: {
    about: "StructMem's set-up: separate calls, global seeds, the nearest 60 entries and 5 summaries, no token cap",
    reader: "paper",
    build: { extractionMode: "event", separateCalls: true, summaries: "global" },
  },
  bm25: { about: "plain BM25 over stemmed turns, without eventmem's ranker", reader: "bm25" },
  dense: { about: "plain cosine over turns, without eventmem's ranker", reader: "dense" },
  full: { about: "the whole conversation, no token cap", reader: "full" },
} satisfies Record<string, Preset>;

export type PresetName = keyof typeof PRESETS;

export function needsVectors(preset: Preset): boolean {
  return preset.reader === "recall" ? preset.match === "vectors" : ["paper", "dense"].includes(preset.reader);
}

export function hasTokenCap({ reader }: Preset): boolean {
  return reader !== "paper" && reader !== "full";
}
