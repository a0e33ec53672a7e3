import type { Turn } from "../../domain/records.js";
import { MONTHS } from "../../language/calendar.js";
import { hasSubstance } from "../../language/substance.js";
import { BASE_VERBS, isFiniteVerb } from "../../language/verbs.js";
import { wordSet } from "../../language/word-set.js";
import { MEN, PERSONS, WOMEN } from "./people.js";
import { nameOf, namesSpeaker } from "./speakers.js";
import type { Utterance } from "./utterance.js";

/** Whom a "he" or "she" stands for. */
export interface Referent {
  /** "Priya", or "Ana's sister". */
  name: string;
  /** Where they were named. */
  turn: Turn;
}

interface Mention {
  name: string;
  /** The noun that describes them, such as "sister". */
  noun?: string;
}

export const REFERENT_TURNS = 4;
const PRONOUN = /\b(?:s?he|him|his|her)\b(?:'(?:s|ll|d))?/i;
const NAME = String.raw`(?:(?:Mrs?|Ms|Dr|Prof)\.? )?\p{Lu}[\p{Ll}-]+(?: \p{Lu}[\p{Ll}-]+)?`;
const MENTION = new RegExp(
  String.raw`\b(?:(?<owner>[Mm]y|[Oo]ur|[Yy]our|[Tt]he|[Aa]n?) (?:[a-z]+ )??(?<noun>${[...PERSONS].join("|")})\b(?:,? (?:(?:is )?(?:called|named) )?(?<called>${NAME}))?|(?<name>${NAME}))`,
  "gu",
);
const LEADS_TO_PLACE = /\b(?:in|at|on|of|the|an?|near|into|to|from|joined|watched|watching|read|reading|playing|using) $/i;
const LEADS_TO_PERSON = /\b(?:talk|spoke|speak|said|wrote|married|engaged|heard|hear|call|message|letter|email|news|proud|ran|run|bumped)\w* (?:to|from|of|into) $/i;
const COMMON_NOUNS = wordSet("work school home dinner lunch traffic money class weather training practice music food nature art family");

function isName(name: string): boolean {
  const word = name.split(" ")[0] ?? "";
  return hasSubstance(word.toLowerCase()) && !MONTHS.includes(word) && !/day$|^Christmas$/.test(word);
}

/** The name that a sentence starts with. Its capital proves nothing there, so a verb has to follow. */
export function leadingName(text: string): string | undefined {
  const [, name = "", next = ""] = LEADING_NAME.exec(text) ?? [];
  const word = name.toLowerCase();
  const isCommon = COMMON_NOUNS.has(word) || BASE_VERBS.has(word) || PERSONS.has(word) || /(?:ing|ed|tion|ness|ment)$/.test(word);
  const isVerb = next === "'s" || (isFiniteVerb(next.trim()) && !/^ (?:are|were|have|do)$/.test(next));
  return isVerb && !isCommon && isName(name) ? name : undefined;
}
const LEADING_NAME = new RegExp(`^(${NAME})(?: (?:just|finally|also|still|really|never|always))?('s| [a-z']+)`, "u");

function described(owner: string, noun: string, turn: Turn): string {
  if (/^(?:my|our)$/i.test(owner)) return `${nameOf(turn)}'s ${noun}`;
  return `the ${noun}`;
}

function mentionsIn(text: string, turn: Turn, speakers: readonly string[]): Mention[] {
  const mentions: Mention[] = [];
  const opening = leadingName(text);
  for (const { groups: { owner, noun, called, name = "" } = {}, index } of text.matchAll(MENTION)) {
    const before = text.slice(Math.max(0, index - 20), index);
    // A capitalised first word, as in "Did Priya call?", is not part of the name after it.
    const bare = index === 0 && name !== opening ? (name.split(" ")[1] ?? "") : name;
    if (owner && noun) mentions.push({ name: called ?? described(owner, noun, turn), noun });
    else if (!bare || !isName(bare) || namesSpeaker(bare, speakers)) continue;
    else if (!LEADS_TO_PLACE.test(before) || LEADS_TO_PERSON.test(before)) mentions.push({ name: bare });
  }
  return mentions;
}

function fitting(mentions: Mention[], pronoun: string): Mention[] {
  const others = /^(?:she|her)/i.test(pronoun) ? MEN : WOMEN;
  return mentions.filter(({ noun }) => !others.has(noun ?? ""));
}

/** Who the nearest earlier sentence that mentions anyone mentions, if that is one person. */
function findReferent(pronoun: string, earlier: Iterable<Utterance>, speakers: readonly string[]): Referent | undefined {
  const turns = new Set<Turn>();
  for (const { text, turn } of earlier) {
    if (turns.add(turn).size > REFERENT_TURNS + 1) break;
    const names = new Set(fitting(mentionsIn(text, turn, speakers), pronoun).map(({ name }) => name));
    const [name] = names;
    if (name) return names.size === 1 ? { name, turn } : undefined;
  }
  return undefined;
}

function inPlaceOf(pronoun: string, name: string, after: string): string {
  const [word, contraction] = pronoun.toLowerCase().split("'");
  if (contraction === "s") return `${name} ${/^ (?:\w+ly |just |always |never )?(?:been|got|had|gone|done)\b/.test(after) ? "has" : "is"}`;
  if (contraction) return `${name}${contraction === "ll" ? " will" : "'d"}`;
  const endsPhrase = /^(?:$|[^ ]| (?:an?|the|my|to|in|on|at|for|with|and|that|about|up|out|so|yesterday|today|tomorrow|last|next|this|some|again|if|when|because)\b)/.test(after);
  return word === "his" || (word === "her" && !endsPhrase) ? `${name}'s` : name;
}

/** A sentence with its first "he" or "she" named, where the sentence does not say who that is and earlier ones do. */
export function withReferent(
  { text, turn }: Utterance,
  earlier: Iterable<Utterance>,
  speakers: readonly string[],
): { text: string; referent?: Referent; isDangling: boolean } {
  const pronoun = PRONOUN.exec(text);
  if (!pronoun) return { text, isDangling: false };
  const [before, after] = [text.slice(0, pronoun.index), text.slice(pronoun.index + pronoun[0].length)];
  if (fitting(mentionsIn(`${before}x`, turn, speakers), pronoun[0]).length > 0) return { text, isDangling: false };
  const referent = findReferent(pronoun[0], earlier, speakers);
  // "Her name is Leila" would become "Leila's name is Leila".
  if (!referent || text.includes(referent.name)) return { text, isDangling: true };
  return { text: `${before}${inPlaceOf(pronoun[0], referent.name, after)}${after}`, referent, isDangling: false };
}
