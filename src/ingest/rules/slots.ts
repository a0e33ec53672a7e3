import type { DateRange } from "../../domain/records.js";
import { DAY_MS } from "../../domain/time.js";
import { MONTHS } from "../../language/calendar.js";
import { BASE_VERBS } from "../../language/verbs.js";
import { wordSet } from "../../language/word-set.js";
import type { Utterance } from "./utterance.js";

export interface Slot {
  topic: string;
  slot: string;
  value: string;
}

const NAME_WORD = String.raw`(?:St\. |[ei])?\p{Lu}[\p{L}\p{N}&'-]*`;
const VALUE = `(?:the )?(${NAME_WORD}(?: (?:(?:of|de|del|da|upon|am|&) )?(?!I\\b)${NAME_WORD}){0,3})`;
const NOW = "(?:(?:now|currently|still|just|finally|recently|actually|officially|also) )?";
/** The statement has to open its sentence, after a time at most, so that nothing before it can make it unreal. */
const OPENING = String.raw`^(?:(?:[Ss]o|[Nn]ow|[Tt]hese days|[Yy]esterday|[Tt]oday|(?:[Ll]ast|[Tt]his|[IiOo]n) \w+|\w+ \w+ ago),? )?`;
const ROLE = "(?:an?|the) (?:[\\w-]+ ){1,3}";
const OCCUPATION =
  "(?:analyst|architect|chef|consultant|designer|developer|director|doctor|engineer|lawyer|manager|nurse|professor|scientist|teacher)";

function statement(...ways: string[]): RegExp {
  return new RegExp(`${OPENING}(?:${ways.join("|")}) ${VALUE}`, "u");
}

const RULES = [
  {
    topic: "life/home",
    slot: "home",
    pattern: statement(
      `(?:I|[Ww]e|[Mm]y \\w+ and I) ${NOW}live in`,
      `I(?:'m| am) ${NOW}(?:living|based) in`,
      `I(?:'ve| have) been living in`,
      `(?:I|[Mm]y \\w+ and I)(?:'ve| have)? ${NOW}(?:moved|relocated) (?:back |house )?(?:from [\\p{L} ]{2,30} )?to`,
    ),
  },
  {
    topic: "work/employer",
    slot: "employer",
    pattern: statement(
      `I ${NOW}work (?:as ${ROLE})?(?:at|for)`,
      `I(?:'m| am|'ve been| have been) ${NOW}(?:working (?:as ${ROLE})?(?:at|for)|employed (?:at|by))`,
      `I(?:'m| am) ${NOW}an? (?:[\\w-]+ ){0,2}${OCCUPATION} at`,
      `I(?:'ve| have)? ${NOW}started (?:working|work|(?:a|my) (?:new )?job) (?:as ${ROLE})?(?:at|for)`,
      `I(?:'ve| have)? ${NOW}joined(?= [^,]{2,50} as (?!an? (?:member|volunteer|guest|customer|student|user)))`,
    ),
  },
];

/** Anywhere in the sentence, these put all of it in doubt. */
const UNREAL =
  /\b(?:if|wish|in my (?:dreams?|head|mind)|kidding|joking|jk|when I was|(?:moved|joined|started) .* (?:but|and|then) (?:then |later )?(?:I )?(?:left|quit|moved))\b/i;
const PASSING =
  /\b(?:not|as a (?:child|kid|teen\w*|student)|then|until|for (?:an?|the|one|two|three) (?:\w+ )?(?:day|week|weekend|summer|month|semester|while|bit)s?|temporarily)\b/i;
/** People also move to software, and to other departments. */
const NOT_PLACES = wordSet(`
  android angular aws azure chrome discord docker emacs engineering excel figma finance firefox github gitlab gmail go
  google home hr ios iphone java javascript jira kubernetes linux mac macos management marketing mysql neovim node notion
  obsidian outlook plan postgres postgresql python react room rust sales signal slack spotify teams telegram typescript
  ubuntu vim vs vscode vue windows zoom`);
const RECENT_MS = 400 * DAY_MS;
const SLOT_WORDS = /\b(?:live|living|based) in\b|\b(?:moved|relocated|joined)\b|\bwork(?:ing)? (?:at|for|as)\b/;
const JOINT = /(?:,? (?:and|but)|,) (?=((?:now )?I\b|(?:now |still )?[a-z]+))/g;

function isPlausible(slot: string, value: string, after: string): boolean {
  const first = value.split(" ")[0] ?? "";
  if (MONTHS.includes(first) || first.endsWith("day")) return false;
  if (value.endsWith("'s") && (slot === "home" || /^ (?!as |now|in |since )/.test(after))) return false;
  return slot === "home"
    ? !NOT_PLACES.has(first.toLowerCase()) && !/^ (?:team|department|office|time)\b/.test(after)
    : first !== "Home";
}

/** A move of years ago, or one still to come, does not say where someone lives now. */
function isCurrent({ text, turn }: Utterance, when: DateRange | undefined): boolean {
  if (!when || turn.saidAt === undefined || /\b(?:since|live|work)\b/.test(text)) return true;
  return Date.parse(when.to) > turn.saidAt - RECENT_MS && Date.parse(when.from) <= turn.saidAt + DAY_MS;
}

/** The home or employer that a sentence states beyond doubt. */
export function slotOf(utterance: Utterance, when: DateRange | undefined): Slot | undefined {
  const { text, raw, turn } = utterance;
  if (
    turn.role === "assistant" ||
    !/liv|mov|reloc|based|work|job|join|employ| at /.test(text) ||
    UNREAL.test(raw) ||
    PASSING.test(text)
  )
    return undefined;
  for (const { topic, slot, pattern } of RULES) {
    const [whole = "", value] = pattern.exec(text) ?? [];
    if (value && isPlausible(slot, value, text.slice(whole.length)) && isCurrent(utterance, when))
      return { topic, slot, value };
  }
  return undefined;
}

/** "I live in Porto and work at Acme" as two statements, because each can go out of date without the other. */
export function slotClauses(text: string): string[] {
  if (!/^I\b/.test(text) || !SLOT_WORDS.test(text)) return [text];
  const clauses: string[] = [];
  let start = 0;
  for (const { 0: joint, 1: next = "", index } of text.matchAll(JOINT)) {
    const isVerb = BASE_VERBS.has(next.split(" ").at(-1) ?? "") || /^(?:have|am|moved|joined)$/.test(next);
    const head = text.slice(start, index);
    const isAside = /\b(?:because|that|when|if|think|said|told|dreamt?)\b|^my \w+$/.test(head);
    const isOwnClause = next.endsWith("I") || (isVerb && !/\b(?:to [a-z]+|will|can|would|n't) /.test(head));
    if (!isOwnClause || isAside || /^(?:I \w+ )?(?:it|there)\b/.test(text.slice(index + joint.length))) continue;
    clauses.push(head);
    start = index + joint.length;
  }
  return [...clauses, text.slice(start)].map((clause) => (/^(?:now )?I\b/.test(clause) ? clause : `I ${clause}`));
}
