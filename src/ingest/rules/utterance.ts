import type { Turn } from "../../domain/records.js";
import { sentences } from "../../language/sentences.js";
import { SENTIMENT, subjectTermsOf } from "../../language/substance.js";
import { words } from "../../language/terms.js";
import { wordSet } from "../../language/word-set.js";
import { tidied, writtenOut } from "./tidy.js";

/** One sentence of a turn, trimmed of the words that only manage the conversation. */
export interface Utterance {
  turn: Turn;
  /** As it was said. */
  raw: string;
  text: string;
  /** Where `text` has a name in place of a pronoun, the same with the name in square brackets. */
  quotable: string | undefined;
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

/** A dash before a new subject, or the comma before a question, ends a sentence too. */
const SECOND_CLAUSE =
  /(?: [-–—] ?|[;—] ?|[-–] )(?=(?:I|[Ii]t|[Ww]e|[Tt]hey|s?he|my|you|that|here|what|how)\b)|, (?:(?:so|and|but) )?(?=(?:can|could|would|do|did|have) you\b[^?]*\?|(?:what|how|any|where|which)\b[^,?]*\?)/;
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

function countIn(vocabulary: ReadonlySet<string>, all: readonly string[]): number {
  let count = 0;
  for (const word of all) if (vocabulary.has(word)) count++;
  return count;
}

function isEnglish(text: string, all: readonly string[]): boolean {
  const english = countIn(ENGLISH, all);
  if (english === 0 && NON_LATIN.test(text)) return false;
  const foreign = countIn(FOREIGN, all);
  if (foreign > 0) return foreign <= english + Number(/\bI(?:'m| live| work| [a-z]+ed)\b/.test(text)) * 2;
  return english > 0 || /\bI\b/.test(text) || !/[À-ž]/.test(text);
}

function readSentence(raw: string, turn: Turn, speakers: readonly string[]): Utterance {
  const trimmed = tidied(raw, speakers);
  const all = words(trimmed);
  const english = isEnglish(trimmed, all);
  const isQuestion = QUESTION.test(trimmed);
  const text = english && !isQuestion ? writtenOut(trimmed) : trimmed;
  const terms = subjectTermsOf(all);
  const sentiment = countIn(SENTIMENT, all);
  return { turn, raw, text, quotable: undefined, terms, sentiment, isQuestion, isEnglish: english };
}

/** The same utterance, put slightly otherwise. Field by field, since a spread would give it a slower shape. */
export function withText(utterance: Utterance, text: string, quotable = utterance.quotable): Utterance {
  const { turn, raw, terms, sentiment, isQuestion, isEnglish } = utterance;
  return { turn, raw, text, quotable, terms, sentiment, isQuestion, isEnglish };
}

/** The same utterance with other words, such as one of its clauses. */
export function reworded(utterance: Utterance, text: string): Utterance {
  const clause = readSentence(text, utterance.turn, []);
  clause.raw = utterance.raw;
  return clause;
}

export function utterancesOf(turn: Turn, speakers: readonly string[]): Utterance[] {
  const all = sentences(turn.text.slice(0, READ_CHARS));
  const utterances: Utterance[] = [];
  for (const sentence of turn.text.length > READ_CHARS ? all.slice(0, -1) : all) {
    if (sentence.length > SENTENCE_MAX_CHARS || NOT_PROSE.test(sentence)) continue;
    const clauses = /["“]/.test(sentence) ? [sentence] : sentence.split(SECOND_CLAUSE);
    for (const clause of clauses) utterances.push(readSentence(clause, turn, speakers));
  }
  return utterances;
}
