import type { Turn } from "../domain/records.js";
import { countShared, subjectTerms } from "../language/substance.js";

const READ_CHARS = 1500;
const LOOK_BACK_TURNS = 12;
/** With fewer distinct terms on either side, having none in common is mere chance, unless something else supports it. */
const MIN_TERMS = 9;
const MIN_TERMS_WITH_SUPPORT = 4;
const MAX_OVERLAP = 0.08;
const MAX_OVERLAP_AFTER_CUE = 0.2;

const ANNOUNCES_CHANGE =
  /\b(?:(?:by the way|btw)(?![.!?]|$)|in other news|on (?:another|a different|an unrelated) (?:note|topic|subject)|(?:changing|change of|switching|different|new|another|separate) (?:the )?(?:subject|topics?|gears|question)|unrelated|something (?:else|different)|moving on)\b/i;
const RESPONDS =
  /^\W{0,3}(?:yes|yeah|yep|no|nope|not|ok|okay|sure|oh|wow|aw+|haha|lol|thanks|thank|good|great|nice|cool|perfect|sounds|that|it|he|she|they|those|because|then|and|but|so|me too|sorry|i (?:forgot|know|see|agree)|same|exactly|right|why|which)\b/i;
const ASKS_BACK = /^(?:\w+ ){0,2}(?:was|is|did|does|are|were|will|has) (?:it|that|they|he|she)\b/i;
const REFERS_BACK = /^(?:[\w']+ ){1,4}(?:it|that|them|those)\b[^.!?]{0,40}[.!?]?$/i;
const ASKS = /[?？؟][^.!?]{0,12}$/;

/** A turn as the segmenter sees it. */
export interface Reading {
  turn: Turn;
  terms: ReadonlySet<string>;
}

export function readTurns(turns: readonly Turn[]): Reading[] {
  return turns.map((turn) => {
    const terms = subjectTerms(turn.text.slice(0, READ_CHARS));
    for (const term of terms) if (term.length === 1 && /[a-z\d]/.test(term)) terms.delete(term);
    return { turn, terms };
  });
}

function termsOf(readings: readonly Reading[]): Set<string> {
  const all = new Set<string>();
  for (const { terms } of readings) for (const term of terms) all.add(term);
  return all;
}

/** Whether the second turn answers the first. */
export function isReply(first: Turn, second: Turn): boolean {
  if (first.role === "user" && second.role === "assistant" && second.speaker === "assistant") return true;
  return ASKS.test(first.text.slice(-40));
}

function overlapOf(before: ReadonlySet<string>, ahead: ReadonlySet<string>): number {
  return countShared(ahead, before) / Math.max(1, Math.min(before.size, ahead.size));
}

/** How much it would hurt to cut between two runs of turns: 0 where nothing joins them. */
export function cohesion(before: readonly Reading[], ahead: readonly Reading[]): number {
  const [last, first] = [before.at(-1), ahead[0]];
  if (!last || !first) return 0;
  const overlap = overlapOf(termsOf(before.slice(-4)), termsOf(ahead.slice(0, 3)));
  return overlap + (isReply(last.turn, first.turn) ? 2 : 0) + (RESPONDS.test(first.turn.text) ? 0.15 : 0);
}

/** A new subject is brought up by a turn whose words the next turns take up or ask about, or by a question. "Thanks!" may lead in. */
function opensSubject([first, ...rest]: readonly Reading[]): boolean {
  if (!first || first.terms.size < 2 || ASKS_BACK.test(first.turn.text) || REFERS_BACK.test(first.turn.text))
    return false;
  if (!RESPONDS.test(first.turn.text) && ASKS_BACK.test(rest[0]?.turn.text ?? "")) return true;
  const takenUp = countShared(first.terms, termsOf(rest.slice(0, 3)));
  const asks = first.terms.size >= 3 && ASKS.test(first.turn.text.slice(-40));
  return RESPONDS.test(first.turn.text)
    ? takenUp + Number(asks) + Number(first.terms.size >= 6) >= 3
    : takenUp > 0 || asks;
}

/** Two short remarks are an aside. A question with a full answer is an event. */
function couldBeEvent(readings: readonly Reading[]): boolean {
  const [first, second, third] = readings.map(({ turn }) => turn);
  if (!first || !second) return false;
  return third !== undefined || second.role === "assistant" || first.tokens + second.tokens >= 50;
}

/** Turns that repeat their own words have a subject, however few the words. */
function repeatsItself(readings: readonly Reading[]): boolean {
  return readings.reduce((sum, { terms }) => sum + terms.size, 0) - termsOf(readings).size >= 2;
}

/** Whether the turns ahead are about something other than the event so far. */
export function shiftsTopic(event: readonly Reading[], ahead: readonly Reading[]): boolean {
  const [last, first] = [event.at(-1), ahead[0]];
  if (!last || !first || !couldBeEvent(event) || !couldBeEvent(ahead) || isReply(last.turn, first.turn)) return false;
  const isAnnounced = ANNOUNCES_CHANGE.test(first.turn.text.slice(0, 80));
  if (!isAnnounced && (countShared(first.terms, last.terms) > 0 || !opensSubject(ahead))) return false;
  const earlier = termsOf(event.slice(-LOOK_BACK_TURNS));
  const later = termsOf(ahead);
  const isSupported = isAnnounced || (repeatsItself(event) && repeatsItself(ahead));
  if (Math.min(earlier.size, later.size) < (isSupported ? MIN_TERMS_WITH_SUPPORT : MIN_TERMS)) return false;
  return overlapOf(earlier, later) <= (isAnnounced ? MAX_OVERLAP_AFTER_CUE : MAX_OVERLAP);
}
