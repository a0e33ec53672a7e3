import { isPastVerb, isThirdPersonVerb, PRESENT_AUXILIARIES } from "./verbs.js";
import { wordSet } from "./word-set.js";

/** With a date, the present tense looks ahead: "the party is on Friday". */
export type Tense = "past" | "future" | "unknown";

const REACH = 100;
const WORD = /[a-z]+(?:'[a-z]+)?/g;
const SENTENCE_END = /[.!?](?:\s|$)|\n/;
const FUTURE_WORDS = wordSet(
  "can due gonna hope let's need plan see shall should until upcoming wanna want will won't",
);
const PAST_WORDS = wordSet("been since");
/** These tell of what is arranged, whatever their own tense: "I booked a van for Friday". */
const ARRANGED = /\b(?:for|until|till|(?:moved|postponed|pushed|rescheduled)(?: \w+){0,3} to) (?:the )?$/;
const STATES = wordSet("booked excited expected invited married scheduled supposed thrilled");
const BE = /^(?:am|is|are|be|get|getting|i'm|it's|we're|they're|he's|she's|so|very|really)$/;

function tenseOfWord(word: string, previous: string): Tense {
  if (previous === "to" || previous === "the" || previous === "a") return "unknown";
  if (STATES.has(word) && BE.test(previous)) return "future";
  if (PAST_WORDS.has(word) || isPastVerb(word)) return "past";
  const isPresent =
    PRESENT_AUXILIARIES.has(word) || isThirdPersonVerb(word) || /'(?:ll|m|re)$|^(?:it|what)'s$/.test(word);
  return isPresent || FUTURE_WORDS.has(word) ? "future" : "unknown";
}

function tensesIn(text: string): Tense[] {
  const words: string[] = text.match(WORD) ?? [];
  // In "did she have" and "did you see", the auxiliary has already settled the tense.
  if (words.includes("did") && !words.includes("will")) return ["past"];
  return words.map((word, i) => tenseOfWord(word, words[i - 1] ?? "")).filter((tense) => tense !== "unknown");
}

function plain(text: string): string {
  return text.toLowerCase().replaceAll("’", "'");
}

/** The tense of the verb nearest before a stretch of text in its sentence, or failing that, the nearest after. */
export function tenseAround(text: string, start: number, end: number): Tense {
  const before =
    plain(text.slice(Math.max(0, start - REACH), start))
      .split(SENTENCE_END)
      .at(-1) ?? "";
  if (ARRANGED.test(before) && !/\b(?:was|were|did)\b/.test(before)) return "future";
  const after = plain(text.slice(end, end + REACH)).split(SENTENCE_END)[0] ?? "";
  return tensesIn(before).at(-1) ?? tensesIn(after)[0] ?? "unknown";
}
