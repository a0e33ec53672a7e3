import type { DateMention } from "../domain/records.js";
import type { Moment } from "../domain/time.js";
import { type Days, dayOf, dayOfMoment, toRange } from "./calendar.js";
import { blankOutCode } from "./code.js";
import type { DateRule } from "./date-rule.js";
import { FOREIGN_DATES } from "./foreign-dates.js";
import { NAMED_DATES } from "./named-dates.js";
import { RELATIVE_DATES } from "./relative-dates.js";
import { tenseAround } from "./tense.js";

/** A date phrase and where it stands in its text. */
export interface LocatedDate {
  start: number;
  end: number;
  days: Days;
}

/** Every match of a rule holds one of its group's cues, so most texts are done with after three scans. */
const NAMED_CUE =
  /\b(?:(?:19|20)\d\d|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|(?:nov|dec)(?:ember)?|spring|summer|autumn|fall|winter)\b/i;
const RELATIVE_CUE =
  /(?:day|week|weekend|month|year|decade|night|morning|afternoon|evening|tomorrow)s?\b|\b(?:tmrw?|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun|\d\d?(?:st|nd|rd|th))\b/i;
const CONTEXT_CHARS = 40;
/** A pasted log or table has a date on every line, and the turn stores each one. */
const MAX_DATES = 50;
const MAX_CANDIDATES_PER_RULE = 2000;
const FIRST_DAY = dayOf(1000, 0, 1);
const LAST_DAY = dayOf(9999, 11, 31);

function apply<Today>(rule: DateRule<Today>, text: string, today: Today, found: LocatedDate[]): void {
  const most = found.length + MAX_DATES;
  rule.pattern.lastIndex = 0;
  for (let tried = 0; tried < MAX_CANDIDATES_PER_RULE && found.length < most; tried++) {
    const match = rule.pattern.exec(text);
    if (!match) break;
    const start = match.index;
    const end = start + match[0].length;
    const before = text.slice(Math.max(0, start - CONTEXT_CHARS), start).toLowerCase();
    const after = text.slice(end, end + CONTEXT_CHARS).toLowerCase();
    const tense = (): ReturnType<typeof tenseAround> => tenseAround(text, start, end);
    const days = rule.resolve({ parts: match.groups ?? {}, before, after, tense }, today);
    if (days && days[0] >= FIRST_DAY && days[1] <= LAST_DAY) found.push({ start, end, days });
  }
}

/** Of phrases that overlap, the one that starts first wins, and then the longer. */
function withoutOverlaps(dates: LocatedDate[]): LocatedDate[] {
  const kept: LocatedDate[] = [];
  for (const date of dates.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (date.start >= (kept.at(-1)?.end ?? 0)) kept.push(date);
  }
  return kept.slice(0, MAX_DATES);
}

/** As `findDates`, for callers that rewrite the text. */
export function locateDates(text: string, said: Moment | undefined): LocatedDate[] {
  const prose = blankOutCode(text);
  const today = said && dayOfMoment(said);
  const found: LocatedDate[] = [];
  if (NAMED_CUE.test(prose)) for (const rule of NAMED_DATES) apply(rule, prose, today, found);
  if (today !== undefined) {
    if (RELATIVE_CUE.test(prose)) for (const rule of RELATIVE_DATES) apply(rule, prose, today, found);
    apply(FOREIGN_DATES, prose, today, found);
  }
  return withoutOverlaps(found);
}

/**
 * The dates that a text mentions, in order, as inclusive ranges on the speaker's own calendar.
 * With no time of speaking, only those that name their year.
 */
export function findDates(text: string, said: Moment | undefined): DateMention[] {
  return locateDates(text, said).map(({ start, end, days }) => ({ phrase: text.slice(start, end), ...toRange(days) }));
}
