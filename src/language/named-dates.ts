import { type Day, type Days, dayOf, monthsFrom, partsOf, seasonOf } from "./calendar.js";
import {
  type DateCandidate,
  type DateRule,
  isDetermined,
  isRecurring,
  MONTH,
  monthNumber,
  pickOccurrence,
  QUANTITY,
  SEASON,
  seasonNumber,
  WHICH,
  whichOccurrence,
  wholeWords,
} from "./date-rule.js";

const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const OF_YEAR = `(?:(?:,? |,)(?:of )?(?:${YEAR}|(?<relativeYear>last|this|next) year))?`;
const WEEKDAY = "(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day,? )?";
const DATES = String.raw`(?<date>\d\d?)(?<ordinal>st|nd|rd|th)?(?:(?: ?[-–] ?| to | and )(?<lastDate>\d\d?)(?:st|nd|rd|th)?)?`;
const PART =
  "(?:(?:the )?(?<part>(?:first|second|third|fourth|last) week|(?:first|second) half|beginning|start|middle|end) (?:of|in) |(?<stage>early|mid|late)[ -])?";
const LEADS_TO_DATE = /\b(?:in|since|during|until|till|throughout|through|before|after|around|by|from|as of|between) $/;
const LEADS_ONLY_TO_DATE = /\b(?:in|since|during|until|till|throughout|as of|year|class of|early|mid|late|end of)[ -]$/;
/** Months that are also verbs or people. */
const AMBIGUOUS_MONTH = /^(?:jan|mar|march|april|may|june|august)$/i;
/** In "from 3 May to 2 June 2023", the year is written once for both. */
const RANGE_END = new RegExp(String.raw`^ (?:and|to|until|[-–]) (?:\d\w{0,3} )?${MONTH}(?: \d\w{0,3})?,? ${YEAR}\b`);
const YEAR_OFFSETS: Record<string, number> = { last: -1, this: 0, next: 1 };

/** First and last date. Zero and below count back from the month's end. */
const PARTS_OF_MONTH: Record<string, [number, number]> = {
  "first week": [1, 7],
  "second week": [8, 14],
  "third week": [15, 21],
  "fourth week": [22, 28],
  "last week": [-6, 0],
  "first half": [1, 15],
  "second half": [16, 0],
  beginning: [1, 10],
  start: [1, 10],
  early: [1, 10],
  middle: [11, 20],
  mid: [11, 20],
  end: [21, 0],
  late: [21, 0],
};

function exactDays(year: number, month: number, date: number, lastDate = date): Days | undefined {
  const isReal = month >= 0 && month < 12 && date >= 1 && date <= lastDate;
  const to = dayOf(year, month, lastDate);
  return isReal && partsOf(to).month === month ? [dayOf(year, month, date), to] : undefined;
}

/** Where no year is written, the nearest one that fits the sentence. */
function inItsYear(
  candidate: DateCandidate,
  today: Day | undefined,
  inYear: (year: number) => Days | undefined,
): Days | undefined {
  const { year, relativeYear } = candidate.parts;
  if (year) return inYear(Number(year));
  const [, endMonth, endYear] = RANGE_END.exec(candidate.after) ?? [];
  if (endMonth)
    return inYear(Number(endYear) - Number(monthNumber(endMonth) < monthNumber(candidate.parts.month ?? "")));
  if (today === undefined || isRecurring(candidate.before)) return undefined;
  const thisYear = partsOf(today).year;
  if (relativeYear) return inYear(thisYear + (YEAR_OFFSETS[relativeYear.toLowerCase()] ?? 0));
  return pickOccurrence((offset) => inYear(thisYear + offset), today, whichOccurrence(candidate));
}

function dayAndMonth(candidate: DateCandidate, today: Day | undefined): Days | undefined {
  const { month = "", date, lastDate = date, ordinal, year } = candidate.parts;
  const isVerb = /^(?:may|mar|march)$/.test(month) && !ordinal && !/\b(?:on|by|until|from) $/.test(candidate.before);
  if (!year && (isVerb || QUANTITY.test(candidate.after))) return undefined;
  if (/\d[.:]$/.test(candidate.before)) return undefined;
  return inItsYear(candidate, today, (y) => exactDays(y, monthNumber(month), Number(date), Number(lastDate)));
}

function namesAMonth({ parts, before, after }: DateCandidate): boolean {
  const { month = "", year, relativeYear, which, part, stage } = parts;
  if (year) return !QUANTITY.test(after);
  if (/^['’]s/.test(after) || (/^(?:may|march)$/.test(month) && /^ (?:be|have|not|well|also|on)\b/.test(after)))
    return false;
  if (which) return !isDetermined(before) && !(/^this$/i.test(which) && /^(?:may|march)$/.test(month));
  if (part || stage || relativeYear) return true;
  return (AMBIGUOUS_MONTH.test(month) ? LEADS_ONLY_TO_DATE : LEADS_TO_DATE).test(before);
}

function wholeOrPartOfMonth(candidate: DateCandidate, today: Day | undefined): Days | undefined {
  if (!namesAMonth(candidate)) return undefined;
  const { part, stage } = candidate.parts;
  const month = monthNumber(candidate.parts.month ?? "");
  const [first, last] = PARTS_OF_MONTH[(part ?? stage ?? "").toLowerCase()] ?? [1, 0];
  const day = (year: number, date: number): Day => dayOf(year, date > 0 ? month : month + 1, date);
  return inItsYear(candidate, today, (year) => [day(year, first), day(year, last)]);
}

function season(candidate: DateCandidate, today: Day | undefined): Days | undefined {
  const { year, relativeYear, which, season: name = "" } = candidate.parts;
  if (!year && !relativeYear && (!which || isDetermined(candidate.before))) return undefined;
  const number = seasonNumber(name);
  // Most of "winter 2021" lies in 2021 if it starts in 2020.
  return inItsYear(candidate, today, (y) => seasonOf(number === 3 && !which ? y - 1 : y, number));
}

function wholeYears({ parts, before, after }: DateCandidate): Days | undefined {
  const endsPhrase = /^(?:$|[.,;:!?)]| (?:and|but|when|i|we|to|until|onwards?)\b)/.test(after);
  const isLed = LEADS_ONLY_TO_DATE.test(before) || (endsPhrase && LEADS_TO_DATE.test(before));
  if (!isLed || QUANTITY.test(after) || /^[-/]\d/.test(after)) return undefined;
  const years = Number(parts.lastYear ?? parts.year) - Number(parts.year) + 1;
  return years > 0 ? monthsFrom(Number(parts.year), 0, years * 12) : undefined;
}

function isInsideName({ before, after }: DateCandidate): boolean {
  return /(?:[-_./=@#]|\b(?:version|release|build):? )$/.test(before) || /^[-_./]\w/.test(after);
}

function yearFirst(candidate: DateCandidate): Days | undefined {
  const { year, month, date } = candidate.parts;
  return isInsideName(candidate) ? undefined : exactDays(Number(year), Number(month) - 1, Number(date));
}

/** 03/04/2024 is March in one country and April in another, so it is left alone. With dots the day comes first. */
function yearLast(candidate: DateCandidate): Days | undefined {
  const { first = "", second = "", mark, year } = candidate.parts;
  const dayFirst = exactDays(Number(year), Number(second) - 1, Number(first));
  const monthFirst = exactDays(Number(year), Number(first) - 1, Number(second));
  if (isInsideName(candidate)) return undefined;
  if (mark === ".") return second.length === 2 || /\b(?:on|am) $/.test(candidate.before) ? dayFirst : undefined;
  return dayFirst && monthFirst && dayFirst[0] !== monthFirst[0] ? undefined : (dayFirst ?? monthFirst);
}

function eastAsian({ parts: { year, month, date } }: DateCandidate): Days | undefined {
  if (date) return exactDays(Number(year), Number(month) - 1, Number(date));
  return month ? monthsFrom(Number(year), Number(month) - 1) : monthsFrom(Number(year), 0, 12);
}

/** Dates that name a month, a season or a year. Those with a year need no today. */
export const NAMED_DATES: readonly DateRule<Day | undefined>[] = [
  { pattern: wholeWords(`${WEEKDAY}(?:the )?${DATES}(?: of)? ${MONTH}${OF_YEAR}`), resolve: dayAndMonth },
  { pattern: wholeWords(String.raw`${WEEKDAY}${MONTH}\.? (?:the )?${DATES}${OF_YEAR}`), resolve: dayAndMonth },
  { pattern: wholeWords(`${PART}(?:${WHICH} )?${MONTH}${OF_YEAR}`), resolve: wholeOrPartOfMonth },
  { pattern: wholeWords(`(?:${WHICH} |the )?${SEASON}${OF_YEAR}`), resolve: season },
  { pattern: wholeWords(String.raw`${YEAR}(?:(?:[-–]| to )(?<lastYear>(?:19|20)\d\d))?`), resolve: wholeYears },
  { pattern: /\b(?<year>(?:19|20)\d\d)([-/])(?<month>\d\d?)\2(?<date>\d\d?)(?!\d)/g, resolve: yearFirst },
  { pattern: wholeWords(String.raw`(?<first>\d\d?)(?<mark>[-/.])(?<second>\d\d?)\k<mark>${YEAR}`), resolve: yearLast },
  {
    pattern: /\b(?<year>(?:19|20)\d\d)[年년](?: ?(?<month>1[0-2]|0?[1-9])[月월](?: ?(?<date>\d\d?)[日号일])?)?/g,
    resolve: eastAsian,
  },
];
