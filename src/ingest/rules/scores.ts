import { hasSubstance } from "../../language/substance.js";
import { BASE_VERBS, isFiniteVerb, isPastVerb } from "../../language/verbs.js";
import { PERSONS } from "./people.js";

const READ_CHARS = 600;
const IDENTITY =
  /(?:\b(?:am|is)|'m) (?:an? (?!bit|little|lot|great|good)|allergic|vegan|vegetarian|from|married|single|afraid|scared|terrified|fluent|diabetic|intolerant|originally|\d+(?: years old|$|[,.]))|\b(?:name is|(?:have|has) (?:an?|one|two|three|four) (?:\w+ )?(?:kid|child|children|son|daughter|brother|sister|dog|cat)s?\b|(?:lives?|based) in|works? (?:at|as|for)|was born|grew up|speaks? \p{Lu}|birthday is|identif(?:y|ies) as|call me)/u;
const PREFERENCE =
  /\b(?:loves?|hates?|prefers?|adores?|dislikes?|enjoys?|favou?rites?|likes|(?:I|(?:do|does)n't|not|really) like|can't stand|fan of|passionate about|keen on|believes? in|never (?:eat|drink)s?)\b/i;
const HABIT =
  /\b(?:every (?:other )?(?:\w*day|morning|evening|night|week|weekend|month|year|summer|winter)|each (?:day|morning|week)|usually|often|always|regularly|sometimes|normally|daily|weekly|routine|habit|tends? to|used to|(?:once|twice|times|hours|mornings|days|nights) a (?:day|night|week|month|year)|on (?:\w+days|weekends)|(?:has|have|'ve) been \w+ing)\b/i;
const HAPPENING =
  /\b(?:yesterday|today|tonight|tomorrow|ago|(?:last|next|this) (?:\w*day|night|week|weekend|month|year|morning)|(?:19|20)\d\d|will|going to)\b/i;
const LIFE_EVENT =
  /\b(?:moved?|moving|relocated|married|engaged|wedding|divorced?|broke up|born|pregnant|baby|died|passed away|funeral|adopted|graduated|diagnosed|surgery|hospital|accident|injur(?:y|ed)|allerg(?:y|ic)|medication|hired|fired|laid off|quit|resigned|retired|promot(?:ed|ion)|job|joined|mortgage)\b/i;
const MILESTONE =
  /\b(?:bought|sold|won(?!')|lost|started|stopped|gave up|finished|passed|launched|opened|decided|offered|accepted|approved|booked|commissioned|deadline)\b/i;
const FIGURE = /\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|dozen|hundred)\b/;
const PROPER_NAME = /[a-z,] \p{Lu}\p{Ll}/u;

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[a-z']+|[^\0-\x7f]{1,8}/g) ?? [];
}

/** Whether a sentence tells who someone is, what they like or what they tend to do. */
export function isLasting(text: string): boolean {
  return IDENTITY.test(text) || PREFERENCE.test(text) || HABIT.test(text);
}

export function isLifeEvent(text: string): boolean {
  return LIFE_EVENT.test(text) || MILESTONE.test(text);
}

/** Whether a sentence holds a figure or a name. */
export function isSpecific(text: string): boolean {
  return FIGURE.test(text) || PROPER_NAME.test(text);
}

/** Judged by the first verb, so that "has a dog named Rex" is not past and "has adopted" is. */
function tellsOfThePast(text: string): boolean {
  if (/\b(?:was born|grew up|used to|always \w+ed)\b/.test(text)) return false;
  const all = wordsOf(text);
  const at = all.findIndex(
    (word) => isFiniteVerb(word) || BASE_VERBS.has(word) || word === "quit" || /'(?:m|ve)$/.test(word),
  );
  const verb = all[at] ?? "";
  return isPastVerb(verb) || verb === "quit" || (/^(?:has|have)$|'ve$/.test(verb) && isPastVerb(all[at + 1] ?? ""));
}

/** Near 1 for identity and preferences, about 0.5 for habits, near 0 for a single happening. */
export function abstractionOf(text: string): number {
  const start = text.slice(0, READ_CHARS).replace(/^.{1,40}? said(?::| that) /, "");
  if (tellsOfThePast(start)) return HABIT.test(start) ? 0.4 : 0.1;
  if (PREFERENCE.test(start)) return 0.85;
  if (IDENTITY.test(start)) return 0.95;
  if (HABIT.test(start)) return 0.5;
  return HAPPENING.test(start) ? 0.1 : 0.35;
}

/** From 0.2 for a passing remark to 1 for what changes a life. */
export function importanceOf(text: string): number {
  const start = text.slice(0, READ_CHARS);
  const all = wordsOf(start);
  const points = [
    LIFE_EVENT.test(start) ? 30 : MILESTONE.test(start) ? 15 : 0,
    IDENTITY.test(start) || PREFERENCE.test(start) ? 30 : HABIT.test(start) ? 20 : 0,
    /\b(?:allerg|diabet|medication|diagnos|pregnan|died|passed away)/i.test(start) ? 15 : 0,
    HAPPENING.test(start) ? 10 : 0,
    isSpecific(start) ? 10 : 0,
    all.some((word) => PERSONS.has(word)) ? 5 : 0,
    Math.min(10, 2 * all.filter(hasSubstance).length),
  ];
  return (
    Math.min(
      100,
      points.reduce((sum, point) => sum + point, 20),
    ) / 100
  );
}
