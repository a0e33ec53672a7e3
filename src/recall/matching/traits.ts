import type { Turn } from "../../domain/records.js";

/** A longer text has more of everything by chance, so only its opening is read, and counts for less. */
const ORDINARY_TOKENS = 80;
const OPENING_CHARS = 600;
/** A turn of this size or more is one whole step in a conversation. A burst of tiny ones adds up to a step. */
const STEP_TOKENS = 30;
const FADE_PER_STEP = { forwards: 0.8, backwards: 0.6 };

export const QUESTION_MARK = /[?？؟]/;
const FIRST_PERSON = /\b(?:i|im|my|me|we|our)\b/gi;
const NAME_IN_MID_SENTENCE = /(?<=\p{Ll} "?)\p{Lu}\p{Ll}+/gu;
const ADDRESSED = /\b(?:hey|hi|hello|thanks|wow|yeah|yes|congrats) \p{Lu}/giu;

/** What can be told of a turn whatever the question. */
export interface Traits {
  /** In lower case. */
  speaker: string;
  /** 1 for a turn of ordinary length, and less for a long one. */
  density: number;
  /** How much it speaks in the first person, from 0 to 1. */
  personal: number;
  /** How many people, places and titles it names, from 0 to 1. */
  names: number;
  asks: boolean;
  /** What is left of a match after crossing half of this turn, towards later and towards earlier turns. */
  halfForwards: number;
  halfBackwards: number;
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

export function traitsOf({ text, tokens }: Turn, speaker: string): Traits {
  const opening = text.slice(0, OPENING_CHARS);
  const density = Math.min(1, ORDINARY_TOKENS / tokens);
  const halfStep = Math.min(1, (tokens + 4) / STEP_TOKENS) / 2;
  return {
    speaker,
    density,
    personal: density * Math.min(1, count(opening, FIRST_PERSON) / 3),
    names: density * Math.min(1, count(opening.replace(ADDRESSED, ""), NAME_IN_MID_SENTENCE) / 2),
    asks: QUESTION_MARK.test(opening),
    halfForwards: FADE_PER_STEP.forwards ** halfStep,
    halfBackwards: FADE_PER_STEP.backwards ** halfStep,
  };
}
