import { type Day, type Days, dayOf, partsOf, type Unit, unitAt } from "./calendar.js";
import {
  type DateCandidate,
  type DateRule,
  isDetermined,
  isRecurring,
  pickOccurrence,
  WHICH,
  whichOccurrence,
  wholeWords,
} from "./date-rule.js";

const NUMBERS = `one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen twenty`.split(/\s+/);
const COUNT = String.raw`(?<count>\d{1,3}|(?:a )?couple(?: of)?|(?:a )?few|several|an?|${NUMBERS.join("|")})`;
const UNIT = "(?<unit>day|weekend|week|fortnight|month|year|decade)s?";
const HEDGE = "(?:(?:about|around|almost|nearly|roughly|over|exactly) )?";
const TIME_OF_DAY = "(?: (?:morning|afternoon|evening|night))?";
const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const WEEKDAY = "(?<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)";
const MULTIPLES: Record<string, [Unit, number]> = { fortnight: ["week", 2], decade: ["year", 10] };

/** The least and the most that a count may mean. */
function countOf(written = "one"): [number, number] {
  const count = written.toLowerCase();
  if (/few|several/.test(count)) return [2, 5];
  const exact = count.includes("couple") ? 2 : Number(count) || NUMBERS.indexOf(count) + 1 || 1;
  return [exact, exact];
}

function counted({ parts }: DateCandidate, today: Day, direction: 1 | -1): Days {
  const name = (parts.unit ?? "").toLowerCase();
  const [unit, multiple] = MULTIPLES[name] ?? [name as Unit, 1];
  const ends = countOf(parts.count).flatMap((count) => unitAt(today, unit, count * multiple * direction));
  return [Math.min(...ends), Math.max(...ends)];
}

function ago(candidate: DateCandidate, today: Day): Days | undefined {
  const isPartOfNumber = /(?:\d[.,]|(?:twenty|thirty|forty|fifty|sixty)[- ]|half )$/.test(candidate.before);
  return isPartOfNumber ? undefined : counted(candidate, today, /ago|back/i.test(candidate.parts.way ?? "") ? -1 : 1);
}

/** "in two weeks" is how long something took or takes, unless the sentence looks ahead. */
function fromNow(candidate: DateCandidate, today: Day): Days | undefined {
  const isDuration = /\b(?:can|could|how|first|best|worst|\w+n['’]t|times?|done|once|twice)\b[^.!?,]*$/.test(
    candidate.before,
  );
  return candidate.tense() === "future" && !isDuration ? counted(candidate, today, 1) : undefined;
}

/** "over the past two weeks" runs up to today. */
function upToToday({ parts, after }: DateCandidate, today: Day): Days | undefined {
  if (/^ (?:of|at|before)\b/.test(after)) return undefined;
  const [, count] = countOf(parts.count);
  const { year, month, date } = partsOf(today);
  const unit = parts.unit?.toLowerCase();
  if (unit === "day" && !parts.count) return undefined;
  if (unit === "month" || unit === "year")
    return [dayOf(year, month - count * (unit === "year" ? 12 : 1), date), today];
  return [today - count * (unit === "week" ? 7 : 1), today];
}

function nearDay({ parts, before, after }: DateCandidate, today: Day): Days | undefined {
  const phrase = (parts.day ?? "").toLowerCase();
  if (phrase === "the other day") return [today - 7, today - 2];
  if (phrase.startsWith("last") && isDetermined(before)) return undefined;
  if (
    /\b(?:no|better|brighter|like|like just|like it was|like it was just) $/.test(before) ||
    /^['’]s (?:world|society|youth)|^\(/.test(after)
  )
    return undefined;
  const distance = phrase.includes("day ") ? 2 : 1;
  if (/yesterday|last/.test(phrase)) return unitAt(today, "day", -distance);
  return unitAt(today, "day", /tomorrow|tmrw?/.test(phrase) ? distance : 0);
}

function nearUnit(candidate: DateCandidate, today: Day): Days | undefined {
  const { which, unit: name = "", twice } = candidate.parts;
  const unit = name.toLowerCase() as Unit;
  if (twice) return unitAt(today, unit, /last/i.test(twice) ? -2 : 2);
  if (isDetermined(candidate.before) || (/^last$/i.test(which ?? "") && /^ of\b/.test(candidate.after)))
    return undefined;
  if (!which && isRecurring(candidate.before)) return undefined;
  const direction = whichOccurrence(candidate);
  if (direction === "last") return unitAt(today, unit, -1);
  if (unit !== "weekend") return unitAt(today, unit, direction === "next" ? 1 : 0);
  if (/^next$/i.test(which ?? "")) return unitAt(today, unit, 1);
  if (!which && direction !== "past") return undefined;
  return pickOccurrence((offset) => unitAt(today, unit, offset), today, direction === "unknown" ? "future" : direction);
}

function isOneWeekday({ parts: { weekday = "", which }, before, after }: DateCandidate): boolean {
  const isShort = !/day$/i.test(weekday);
  if (
    isShort &&
    ((/^(?:sat|sun|wed)$/.test(weekday) && !/^next$/i.test(which ?? "")) || !(which || before.endsWith(" on ")))
  )
    return false;
  if (isDetermined(before)) return false;
  const isName = /\b(?:black|good|cyber|easter|happy|that|one|first|second|following|previous) $/.test(before);
  const isSeries =
    /day(?: to | through |-)$/.test(before) || /^(?:(?: to | through |-)\w+day| \w+(?:ing|ight|noon)s)\b/.test(after);
  return which !== undefined || !(isName || isSeries || isRecurring(before));
}

function weekday(candidate: DateCandidate, today: Day): Days | undefined {
  if (!isOneWeekday(candidate)) return undefined;
  const { weekday: name = "", weekBefore, weekAfter } = candidate.parts;
  const inWeek = (offset: number): Days =>
    unitAt(unitAt(today, "week", offset)[0], "day", WEEKDAYS.indexOf(name.slice(0, 3).toLowerCase()));
  const week = (weekBefore ?? weekAfter)?.toLowerCase();
  if (week) return inWeek(["last", "this", "next"].indexOf(week) - 1);
  const which = whichOccurrence(candidate);
  // Someone who means today says "today".
  if (which === "past") return pickOccurrence(inWeek, today, "last");
  return pickOccurrence(inWeek, today, which === "future" && !candidate.parts.which ? "next" : which);
}

function dateOfMonth(candidate: DateCandidate, today: Day): Days | undefined {
  const endsPhrase = /^(?:$|[.,;!?)]| (?:and|but|at|for|with|so|to|i|we)\b)/.test(candidate.after);
  if (!endsPhrase || !/\b(?:on|by|until) $/.test(candidate.before) || isRecurring(candidate.before)) return undefined;
  const { year, month } = partsOf(today);
  const date = Number(candidate.parts.date);
  const inMonth = (offset: number): Days | undefined => {
    const day = dayOf(year, month + offset, date);
    return partsOf(day).date === date ? [day, day] : undefined;
  };
  return pickOccurrence(inMonth, today, candidate.tense());
}

const EARLIER = "(?:(?:earlier|later|early|late) )?";
const NEAR_DAY = `(?:the )?day (?:before yesterday|after tomorrow)|yesterday|tomorrow|tmrw?|today|tonight|last (?:night|evening)|this (?:morning|afternoon|evening)|the other day`;
const NEAR_UNIT = "(?<unit>weekend|week|month|year)";

/** Dates that count from the day on which they were said. */
export const RELATIVE_DATES: readonly DateRule[] = [
  { pattern: wholeWords(`${EARLIER}(?<day>${NEAR_DAY})${TIME_OF_DAY}`), resolve: nearDay },
  { pattern: wholeWords(`${EARLIER}${WHICH} ${NEAR_UNIT}`), resolve: nearUnit },
  { pattern: wholeWords(`the ${NEAR_UNIT} (?<twice>before last|after next)`), resolve: nearUnit },
  { pattern: wholeWords("(?:over|on|at|during) the (?<unit>weekend)"), resolve: nearUnit },
  { pattern: wholeWords(`${HEDGE}${COUNT} ${UNIT} (?<way>ago|back|from (?:now|today))`), resolve: ago },
  { pattern: wholeWords(`in ${HEDGE}${COUNT} ${UNIT}(?:['’] time)?`), resolve: fromNow },
  {
    pattern: wholeWords(`(?:in|over|for|during|within) the (?:last|past) (?:${COUNT} )?(?<unit>day|week|month|year)s?`),
    resolve: upToToday,
  },
  {
    pattern: wholeWords(
      `(?:(?<weekBefore>last|this|next) week,? (?:on )?|${WHICH} )?${WEEKDAY}${TIME_OF_DAY}(?: (?:of )?(?<weekAfter>last|this|next) week)?`,
    ),
    resolve: weekday,
  },
  { pattern: wholeWords(String.raw`the (?<date>\d\d?)(?:st|nd|rd|th)`), resolve: dateOfMonth },
];
