import type { Turn } from "../../domain/records.js";
import { sentences } from "../../language/sentences.js";
import { hasSubstance, SENTIMENT } from "../../language/substance.js";
import { termOf, words } from "../../language/terms.js";
import { isPastVerb } from "../../language/verbs.js";
import { wordSet } from "../../language/word-set.js";
import { namesSpeaker } from "./speakers.js";

/** One sentence of a turn, trimmed of the words that only manage the conversation. */
export interface Utterance {
  turn: Turn;
  /** As it was said. */
  raw: string;
  text: string;
  /** Where `text` has a name in place of a pronoun, the same with the name in square brackets. */
  quotable?: string;
  /** The terms that say what it is about. */
  terms: ReadonlySet<string>;
  /** How many of its words are praise or encouragement. */
  sentiment: number;
  isQuestion: boolean;
  isEnglish: boolean;
}

/** The rest of a longer turn is found by recall, which searches the turn itself. */
const READ_CHARS = 6000;
const SENTENCE_MAX_CHARS = 600;

const OPENERS =
  /^(?:(?:(?:oh no|oh|ah+|aw+|wow|woah|whoa|hey|hi|hello|yeah|yep|yup|yes|ok|okay|haha+|lol|omg|hmm+|um|ugh|anyways?|btw|by the way|in other news|well(?= I\b)|fyi|honestly|actually|also|plus|and|but|guess what|(?:please )?(?:remember|note|keep in mind) that)\b[,.!:]?|(?:no|nope|nah|well|good|sure|right|so|man|thanks|thank you|sorry|great|cool|nice|awesome|totally|definitely|absolutely|exactly|agreed|of course|you know|i mean|look|remember|[a-z]+ news|too late|(?:quick |small )?update|ps|for sure)(?:[,:]| [-–—]))(?: [-–—])? +){1,4}/i;
const CLOSERS =
  /(?:,? (?:lol|haha+|lmao|tbh|tho|btw|[:;]-?[()DP])|, (?:though|by the way|you know|of course|actually|anyway))$/i;
const DECORATION =
  /\*\*|__|\p{Extended_Pictographic}|[\u{1f3fb}-\u{1f3ff}]|\ufe0f|\u200d|\[(?:photo|image|shares)[^\]]{0,400}\]?/giu;
const SECOND_CLAUSE =
  /(?: [-–—] ?|[;—] ?|[-–] )(?=(?:I|[Ii]t|[Ww]e|[Tt]hey|s?he|my|you|that|here|what|how)\b)|, (?:(?:so|and|but) )?(?=(?:can|could|would|do|did|have) you\b[^?]*\?|(?:what|how|any|where|which)\b[^,?]*\?)/;
const PLEASANT_HEAD =
  /^(?:thanks?|sorry|congrat\w+|glad|good|great|nice|hope|that's|sounds)\b[^,]{0,50}, (?:but |and )?(?=I\b|my\b)/i;
const QUESTION =
  /[?？؟]["”)!]*$|^(?:(?:what|where|when|why|who|how)(?:'s| (?:is|are|was|do|does|did|can|should|about|much|many))|(?:can|could|would|do|did|are|have|will) (?:you|u)|(?:can|should|do) i)\b[^.!]*$/i;
const NOT_PROSE = /^[>#|$]|[{};]$|=>|[=!]==?|\w\(\)|<\/?\w+>|^\s*at \S+ \(/;
const NON_LATIN = /[^\P{L}\p{sc=Latin}]/u;
const ENGLISH = wordSet(
  "the and my is to of it that with for have has you we this are be at on from but not they she he",
);
const FOREIGN = wordSet(`
  aber als auch auf avec che con como da dans das de del della dem den der des di die du ein eine el ela elle em en es
  est esta estoy et eu habe het ho ich ik il ist jag je jest la las le les los meu mi mein meine minha mit mon muy nach
  nao nicht nie niet nous och para pas per pero por que se sie sono suis tengo um uma un una une und vivo voy w y yo zu`);
const INFORMAL: Record<string, string> = {
  i: "I",
  im: "I'm",
  ive: "I've",
  ill: "I'll",
  its: "it's",
  dont: "don't",
  didnt: "didn't",
  cant: "can't",
};

function isEnglish(text: string, all: readonly string[]): boolean {
  const english = all.filter((word) => ENGLISH.has(word)).length;
  if (english === 0 && NON_LATIN.test(text)) return false;
  const foreign = all.filter((word) => FOREIGN.has(word)).length;
  if (foreign > 0) return foreign <= english + Number(/\bI(?:'m| live| work| [a-z]+ed)\b/.test(text)) * 2;
  return english > 0 || /\bI\b/.test(text) || !/[À-ž]/.test(text);
}

function withoutAddress(text: string, speakers: readonly string[]): string {
  return text
    .replace(
      /^(?:(?:I'm|I am|[Mm]y name is) )?([A-Za-zÀ-ž]+)(?:[,!] | - | and (?=I'm|I am)|[.!]?$)/,
      (whole, name: string) => (namesSpeaker(name, speakers) ? "" : whole),
    )
    .replace(/, ([A-Za-zÀ-ž]+)(?=[,.!?]|$)/, (whole, name: string) => (namesSpeaker(name, speakers) ? "" : whole));
}

/** People leave out "I" when they type: "Went to Rome", "Been busy". */
function withSubject(text: string): string {
  const [, adverb = "", first = "", next = ""] = /^((?:just|finally|recently) )?([a-z]+) ([a-z]+)/i.exec(text) ?? [];
  const verb = first.toLowerCase();
  const rest = `${adverb.toLowerCase()}${verb}${text.slice(adverb.length + verb.length)}`;
  if (verb === "been") return `I've ${rest}`;
  if (
    /^(?:still )?(?:trying|planning|thinking|looking forward|working on) /i.test(text) &&
    !/ (?:is|was|has|can|[a-z]+s me)\b/.test(text)
  ) {
    return `I'm ${rest}`;
  }
  if (verb === "gonna") return `I'm ${rest}`;
  const takesObject =
    /^(?:an?|the|my|some|back|up|out)$/.test(next) || (/^(?:went|moved|got)$/.test(verb) && next !== "it");
  return isPastVerb(verb) && takesObject && !/^(?:was|were|did|didn't|said|based)$/.test(verb) ? `I ${rest}` : text;
}

function trim(sentence: string, speakers: readonly string[]): string {
  const bare = sentence.replace(DECORATION, "").replaceAll("’", "'").replace(/\s+/g, " ").trim();
  const opened = withoutAddress(bare.replace(OPENERS, ""), speakers).replace(OPENERS, "").replace(PLEASANT_HEAD, "");
  return opened.replace(/[.!。！…, ]{1,20}$/, "").replace(CLOSERS, "");
}

function readSentence(raw: string, turn: Turn, speakers: readonly string[]): Utterance {
  const trimmed = trim(raw, speakers);
  const all = words(trimmed);
  const english = isEnglish(trimmed, all);
  const isQuestion = QUESTION.test(trimmed);
  const spelt = (): string =>
    trimmed.replace(
      /\b(?:i(?!\.\w)|[Ii]m|[Ii]ve|dont|didnt|cant|^ill|^its(?= (?:an?|the|got|not|so)\b))\b/g,
      (word) => INFORMAL[word.toLowerCase()] ?? word,
    );
  const text = english && !isQuestion ? withSubject(spelt()) : trimmed;
  const terms = new Set(all.filter(hasSubstance).map(termOf));
  const sentiment = all.filter((word) => SENTIMENT.has(word)).length;
  return { turn, raw, text, terms, sentiment, isQuestion, isEnglish: english };
}

/** The same utterance with other words, such as one of its clauses. */
export function reworded(utterance: Utterance, text: string): Utterance {
  return { ...readSentence(text, utterance.turn, []), raw: utterance.raw };
}

function readTurn(turn: Turn, speakers: readonly string[]): Utterance[] {
  const all = sentences(turn.text.slice(0, READ_CHARS));
  const whole = turn.text.length > READ_CHARS ? all.slice(0, -1) : all;
  return whole
    .filter((sentence) => sentence.length <= SENTENCE_MAX_CHARS && !NOT_PROSE.test(sentence))
    .flatMap((sentence) => (/["“]/.test(sentence) ? sentence : sentence.split(SECOND_CLAUSE)))
    .map((sentence) => readSentence(sentence, turn, speakers));
}

/** An event's title is made straight after its entries, from the same turns. */
const alreadyRead = new WeakMap<Turn, { speakers: string; utterances: readonly Utterance[] }>();

export function utterancesOf(turn: Turn, speakers: readonly string[]): readonly Utterance[] {
  const key = speakers.toSorted().join("\n");
  const known = alreadyRead.get(turn);
  if (known?.speakers === key) return known.utterances;
  const utterances = readTurn(turn, speakers);
  alreadyRead.set(turn, { speakers: key, utterances });
  return utterances;
}
