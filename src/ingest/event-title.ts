import type { Turn } from "../domain/records.js";
import { withoutDates } from "./rules/dated-text.js";
import { withoutLead } from "./rules/links.js";
import { isLasting, isLifeEvent, isSpecific } from "./rules/scores.js";
import { isPlainAssistant } from "./rules/speakers.js";
import { type Utterance, utterancesOf } from "./rules/utterance.js";
import { narrated, withCapital } from "./rules/wording.js";
import { FIRST_PERSON, isClause, isPleasantry, isRequest, isWorthKeeping, pointsBack } from "./rules/worth.js";

const MAX_CHARS = 72;
const MIN_CHARS = 20;
const CLAUSE_END =
  /[,;:] | [-–—(] ?| (?:and|but|because|so|which|after|when|while) (?=I\b|it\b|it's|we\b|the\b|they\b|s?he\b|my\b|[a-z]+ed\b)/g;
const LOOSE_END = /(?: (?:an?|the|their|and|or|but|to|of|in|on|at|for|with|from|that|is|was|about))+$/;
/** The subject of an event is mostly raised in its first turns, so later ones count for less, up to this one. */
const LATEST_PLACE = 5;
const OPENING_REQUEST = 6;
const UNFIT = -100;

function newsworthiness(utterance: Utterance): number {
  const { text, turn } = utterance;
  if (!isWorthKeeping(utterance, Boolean(turn.dates?.length))) return 0;
  return (
    2 + 2 * Number(isLifeEvent(text)) + Number(isSpecific(text) || isLasting(text)) + Number(FIRST_PERSON.test(text))
  );
}

function needsContext(utterance: Utterance): boolean {
  const { text, isQuestion } = utterance;
  return pointsBack(utterance) || /\b(?:s?he|him|her|you|your|we)\b/i.test(text) || (!isQuestion && !isClause(text));
}

/** Prefers early news whose words the rest of the event takes up. */
function merit(utterance: Utterance, place: number, uses: ReadonlyMap<string, number>): number {
  const { terms, sentiment, turn } = utterance;
  if (terms.size === 0 || isPleasantry(utterance)) return UNFIT;
  const echoes = Math.min(3, [...terms].filter((term) => (uses.get(term) ?? 0) > 1).length);
  if (place === 0 && isRequest(utterance)) return OPENING_REQUEST + echoes;
  const faults = sentiment + place * 0.8 + 3 * Number(needsContext(utterance)) + 5 * Number(isPlainAssistant(turn));
  return newsworthiness(utterance) + echoes + Math.min(3, terms.size) / 2 - faults;
}

function firstClause(text: string): string {
  const end = [...text.matchAll(CLAUSE_END)].find(({ index }) => index >= MIN_CHARS)?.index;
  const clause = text.slice(0, end);
  return isClause(clause) && !/^(?:if|when|after|since|while|because)\b/i.test(clause) ? clause : text;
}

function shortened(text: string): string {
  if (text.length <= MAX_CHARS) return text;
  const start = text.slice(0, MAX_CHARS).replace(/\p{Surrogate}$/u, "");
  const space = start.lastIndexOf(" ");
  return `${(space >= MIN_CHARS ? start.slice(0, space) : start).replace(LOOSE_END, "").replace(/[,;:]$/, "")}…`;
}

function headline(utterance: Utterance): string {
  if (utterance.isQuestion || isRequest(utterance) || !utterance.isEnglish) return withCapital(utterance.text);
  const clause = { ...utterance, text: firstClause(withoutLead(utterance).text) };
  return (isPlainAssistant(clause.turn) ? undefined : narrated(clause, withoutDates)) ?? withCapital(clause.text);
}

/** A short title in the words of the event's most telling sentence: "Ana adopted a greyhound". */
export function eventTitle(turns: readonly Turn[]): string {
  const speakers = [...new Set(turns.map(({ speaker }) => speaker))];
  const read = turns.map((turn) => utterancesOf(turn, speakers));
  const uses = new Map<string, number>();
  for (const { terms } of read.flat()) for (const term of terms) uses.set(term, (uses.get(term) ?? 0) + 1);
  const ranked = read.flatMap((all, at) =>
    all.map((utterance) => ({ utterance, merit: merit(utterance, Math.min(at, LATEST_PLACE), uses) })),
  );
  const best = ranked.sort((a, b) => b.merit - a.merit)[0];
  return shortened(best && best.merit > UNFIT ? headline(best.utterance) : `Messages from ${speakers.join(" and ")}`);
}
