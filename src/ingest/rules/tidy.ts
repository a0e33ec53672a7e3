import { isPastVerb } from "../../language/verbs.js";
import { PERSONS } from "./people.js";
import { namesSpeaker } from "./speakers.js";

const INTERJECTION = [
  "oh no|oh|ah+|aw+|wow|woah|whoa|hey|hi|hello|yeah|yep|yup|yes|ok|okay|haha+|lol|omg|hmm+|um|ugh",
  "anyways?|btw|by the way|in other news|well(?= I )|fyi|honestly|actually|also|plus|and|but|guess what",
  "(?:please )?(?:remember|note|keep in mind) that",
].join("|");
/** These open a real clause unless punctuation sets them off. */
const ASIDE = [
  "no|nope|nah|well|good|sure|right|so|man|thanks|thank you|sorry|great|cool|nice|awesome|totally|definitely",
  "absolutely|exactly|agreed|of course|you know|i mean|look|remember|[a-z]+ news|too late|now|mm+|for sure",
  "on (?:another|a different) note|(?:quick |small )?update|ps",
].join("|");
const OPENERS = new RegExp(`^(?:(?:(?:${INTERJECTION})\\b[,.!:]?|(?:${ASIDE})(?:[,:]| [-–—]))(?: [-–—])? +){1,4}`, "i");
const CLOSERS =
  /(?:,? (?:lol|haha+|lmao|tbh|tho|btw|[:;]-?[()DP])|, (?:though|by the way|you know|of course|actually|anyway)| [-–—] can't wait)$/i;
const DECORATION =
  /\*\*|__|\p{Extended_Pictographic}|[\u{1f3fb}-\u{1f3ff}]|\ufe0f|\u200d|\[(?:photo|image)[^\]]{0,400}\]?/giu;
/** Most sentences are not, and this is much the quicker test. */
const MAY_BE_DECORATED = /[*_[\x80-\uffff]/;
const PLEASANT_HEAD =
  /^(?:thanks?|sorry|congrat\w+|glad|good|great|nice|hope|that's|sounds)\b[^,]{0,50}, (?:but |and )?(?=I\b|my\b)/i;
const OPENING_NAME = /^(?:(?:I'm|I am|[Mm]y name is) )?([A-Za-zÀ-ž]+)(?:[,!] | - | and (?=I'm|I am)|[.!]?$)/;
const CLOSING_NAME = /, ([A-Za-zÀ-ž]+)(?=[.!?]|$|, (?:I|but|it|that)\b)/;

const INFORMAL = /\b(?:i(?!\.\w)|[Ii]m|ive|^Ive|dont|didnt|cant|^ill|^its(?= (?:an?|the|got|not|so)\b))\b/g;
const SPELT_OUT = new Map(
  ["I", "I'm", "I've", "I'll", "it's", "don't", "didn't", "can't"].map((word) => [
    word.toLowerCase().replace("'", ""),
    word,
  ]),
);
const FIRST_WORDS = /^(?:(?:just|finally|recently) )?([a-z]+) ([a-z]+)/i;
const ONGOING =
  /^(?:still )?(?:trying|planning|thinking|looking forward|working on) (?!.* (?:is|was|has|can|[a-z]+s me)\b)/i;
const ROLE = /^as an? (?!result|rule|matter|start|joke|kid|child)[a-z -]+$/i;
/** What is left out before these is more often "it": "Made my day", "Took a while". */
const IMPERSONAL = /^(?:was|were|did|said|based|made|changed|blew|warmed|took|turned|felt|seemed|sounded)$/;

/** "…, Ben" speaks to Ben, unless it ends a list of names or says who "my brother" is. */
function withoutAddress(text: string, speakers: readonly string[]): string {
  const rest = text.replace(OPENING_NAME, (whole, name: string) => (namesSpeaker(name, speakers) ? "" : whole));
  return rest.replace(CLOSING_NAME, (whole, name: string, at: number) => {
    const [before = "", ...earlier] = rest.slice(0, at).split(" ").reverse();
    const isMentioned = PERSONS.has(before) || (earlier.length > 0 && /^\p{Lu}/u.test(before));
    return namesSpeaker(name, speakers) && !isMentioned ? "" : whole;
  });
}

/** A sentence without emoji, full stop, and the words that only manage the conversation. */
export function tidied(sentence: string, speakers: readonly string[]): string {
  const plain = MAY_BE_DECORATED.test(sentence) ? sentence.replace(DECORATION, "").replaceAll("’", "'") : sentence;
  const bare = plain.replace(/\s{2,}|[^\S ]/g, " ").trim();
  const opened = withoutAddress(bare.replace(OPENERS, ""), speakers).replace(OPENERS, "").replace(PLEASANT_HEAD, "");
  return opened.replace(/[.!。！…, ]{1,20}$/, "").replace(CLOSERS, "");
}

/** People leave out "I" when they type: "Went to Rome", "Been busy". */
function missingSubject(text: string, verb: string, next: string): string | undefined {
  if (verb === "been")
    return /^(?:an?|ages|forever|too|so)$/.test(next) || text.includes(" for me") ? undefined : "I've";
  if ((verb === "gonna" && next !== "be") || ONGOING.test(text)) return "I'm";
  if (verb === "was" && /^(?:so|super|really)$/.test(next)) return "I";
  const hasObject =
    /^(?:an?|the|my|some|back|up|out)$/.test(next) ||
    (/^(?:went|moved|got)$/.test(verb) && !/^(?:it|me|well)$/.test(next));
  return hasObject && isPastVerb(verb) && !IMPERSONAL.test(verb) ? "I" : undefined;
}

/** An English statement with the capitals, apostrophes and subject that typing leaves out. */
export function writtenOut(typed: string): string {
  const text = typed.replace(INFORMAL, (word) => SPELT_OUT.get(word.toLowerCase()) ?? word);
  // What is left of "As a vegan, what should I eat?" once the question is taken off.
  if (ROLE.test(text)) return `I'm${text.slice(2)}`;
  const [, verb = "", next = ""] = FIRST_WORDS.exec(text) ?? [];
  const subject = missingSubject(text, verb.toLowerCase(), next);
  return subject ? `${subject} ${text.charAt(0).toLowerCase()}${text.slice(1)}` : text;
}
