import type { Turn } from "../../domain/records.js";
import { MONTHS } from "../../language/calendar.js";
import { hasSubstance } from "../../language/substance.js";
import { BASE_VERBS, isFiniteVerb } from "../../language/verbs.js";
import { wordSet } from "../../language/word-set.js";
import { MEN, PERSONS, WOMEN } from "./people.js";
import { nameOf, namesSpeaker } from "./speakers.js";
import { type Utterance, withText } from "./utterance.js";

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
  /** Where the mention ends, if it opens its sentence. */
  subjectEnd?: number;
}

export const REFERENT_TURNS = 4;
const REFERENT_SENTENCES = 12;
const PRONOUN = /\b(?:s?he|him|his|her)\b(?:'(?:s|ll|d))?/i;
const NAME_WORD = String.raw`\p{Lu}[\p{Ll}-]+(?:\p{Lu}\p{Ll}+)?`;
const NAME = String.raw`(?:(?:Mrs?|Ms|Dr|Prof)\.? )?${NAME_WORD}(?: ${NAME_WORD})?`;
const MENTION = new RegExp(
  String.raw`\b(?:(?<owner>[Mm]y|[Oo]ur|[Yy]our|[Tt]he|[Aa]n?) (?:[a-z]+ )??(?<noun>${[...PERSONS].join("|")})\b(?:,? (?:(?:is )?(?:called|named) )?(?<called>${NAME}))?|(?<name>${NAME}))`,
  "gu",
);
const LEADS_TO_PLACE =
  /\b(?:in|at|on|of|the|an?|near|into|to|from|joined|watched|watching|read|reading|playing|using) $/i;
const LEADS_TO_PERSON =
  /\b(?:talk|spoke|speak|said|wrote|married|engaged|heard|hear|call|message|letter|email|news|proud|ran|run|bumped)\w* (?:to|from|of|into) $/i;
/** "She is a teacher" brings in nobody new. */
const DESCRIBES = /(?:\b(?:is|was|am|be|as|like|according to)|'[sm]) $/;
const TITLED = /^(?:Mrs?|Ms|Dr|Prof)\b/;
const LEADING_NAME = new RegExp(`^(${NAME})(?: (?:just|finally|also|still|really|never|always))?('s| [a-z']+)`, "u");
const COMMON_NOUNS = wordSet(
  "work school home dinner lunch traffic money class weather training practice music food nature art family",
);

function isName(name: string): boolean {
  const word = name.split(" ")[0] ?? "";
  return hasSubstance(word.toLowerCase()) && !MONTHS.includes(word) && !/day$|^Christmas$/.test(word);
}

/** The name that a sentence starts with. Its capital proves nothing there, so a verb has to follow. */
export function leadingName(text: string): string | undefined {
  const [, name = "", next = ""] = LEADING_NAME.exec(text) ?? [];
  const word = name.toLowerCase().split(" ")[0] ?? "";
  const isCommon =
    COMMON_NOUNS.has(word) ||
    BASE_VERBS.has(word) ||
    PERSONS.has(word) ||
    /(?:...ing|...ed|tion|ness|ment|[^aeiuysr]s)$/.test(word);
  const isVerb = next === "'s" || (isFiniteVerb(next.trim()) && !/^ (?:are|were|have|do)$/.test(next));
  return isVerb && !isCommon && isName(name) ? name : undefined;
}

function described(owner: string, noun: string, turn: Turn, speakers: readonly string[]): string {
  if (/^(?:my|our)$/i.test(owner)) return `${nameOf(turn)}'s ${noun}`;
  const [listener, ...others] = speakers.filter((speaker) => speaker !== turn.speaker);
  const isListeners = /^your$/i.test(owner) && listener !== undefined && others.length === 0;
  return isListeners ? `${nameOf({ ...turn, speaker: listener })}'s ${noun}` : `the ${noun}`;
}

function mentionsIn(text: string, turn: Turn, speakers: readonly string[]): Mention[] {
  const mentions: Mention[] = [];
  const opening = leadingName(text);
  for (const { 0: whole, groups: { owner, noun, called, name = "" } = {}, index } of text.matchAll(MENTION)) {
    const before = text.slice(Math.max(0, index - 20), index);
    // A capitalised first word, as in "Did Priya call?", is not part of the name after it.
    const bare = index === 0 && name !== opening && !TITLED.test(name) ? (name.split(" ")[1] ?? "") : name;
    const subjectEnd = index === 0 ? whole.length : undefined;
    if (owner && noun) {
      const isSomeoneNew = called !== undefined || !DESCRIBES.test(before);
      if (isSomeoneNew) mentions.push({ name: called ?? described(owner, noun, turn, speakers), noun, subjectEnd });
    } else if (bare && isName(bare) && !namesSpeaker(bare, speakers)) {
      if (!LEADS_TO_PLACE.test(before) || LEADS_TO_PERSON.test(before)) mentions.push({ name: bare, subjectEnd });
    }
  }
  return mentions;
}

/** The mentions that a pronoun could stand for. In "Gwen fed him", Gwen is not the "he" being talked about. */
function fitting(mentions: Mention[], pronoun: string, text: string): Mention[] {
  const isFemale = /^(?:she|her)/i.test(pronoun);
  const actsOnThem = isFemale ? /^ [a-z]+ her$/ : /^ [a-z]+ him\b/;
  return mentions.filter(({ noun = "", subjectEnd }) => {
    return !(isFemale ? MEN : WOMEN).has(noun) && !(subjectEnd && actsOnThem.test(text.slice(subjectEnd)));
  });
}

/** Who the nearest earlier sentence that mentions anyone mentions, if that is one person. */
function findReferent(
  pronoun: string,
  earlier: Iterable<Utterance>,
  speakers: readonly string[],
): Referent | undefined {
  const turns = new Set<Turn>();
  let read = 0;
  for (const { text, turn } of earlier) {
    if (turns.add(turn).size > REFERENT_TURNS + 1 || ++read > REFERENT_SENTENCES) break;
    const names = new Set(fitting(mentionsIn(text, turn, speakers), pronoun, text).map(({ name }) => name));
    const [name] = names;
    if (name) return names.size === 1 ? { name, turn } : undefined;
  }
  return undefined;
}

function inPlaceOf(pronoun: string, name: string, after: string): string {
  const [word, contraction] = pronoun.toLowerCase().split("'");
  if (contraction === "s")
    return `${name} ${/^ (?:\w+ly |just |always |never )?(?:been|got|had|gone|done)\b/.test(after) ? "has" : "is"}`;
  if (contraction) return `${name}${contraction === "ll" ? " will" : "'d"}`;
  const endsPhrase =
    /^(?:$|[^ ]| (?:an?|the|my|to|in|on|at|for|with|and|that|about|up|out|so|yesterday|today|tomorrow|last|next|this|some|again|if|when|because)\b)/.test(
      after,
    );
  return word === "his" || (word === "her" && !endsPhrase) ? `${name}'s` : name;
}

/** A sentence with its first "he" or "she" named, where the sentence does not say who that is and earlier ones do. */
export function withReferent(
  utterance: Utterance,
  earlier: Iterable<Utterance>,
  speakers: readonly string[],
): { utterance: Utterance; referent?: Referent; isDangling?: boolean } {
  const { text, turn } = utterance;
  const pronoun = PRONOUN.exec(text);
  if (!pronoun) return { utterance };
  const [before, after] = [text.slice(0, pronoun.index), text.slice(pronoun.index + pronoun[0].length)];
  const hasOwnReferent =
    /^The /.test(before) || fitting(mentionsIn(before, turn, speakers), pronoun[0], text).length > 0;
  if (hasOwnReferent) return { utterance };
  const referent = findReferent(pronoun[0], earlier, speakers);
  // "Her name is Leila" would become "Leila's name is Leila".
  if (!referent || text.includes(referent.name)) return { utterance, isDangling: true };
  const named = inPlaceOf(pronoun[0], referent.name.replace(`${nameOf(turn)}'s `, "my "), after);
  return {
    utterance: withText(utterance, `${before}${named}${after}`, `${before}[${named}]${after}`),
    referent,
  };
}
