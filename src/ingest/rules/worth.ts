import { BASE_VERBS, isFiniteVerb, isPastVerb, TENSELESS_VERBS } from "../../language/verbs.js";
import { wordSet } from "../../language/word-set.js";
import { isLasting, isLifeEvent, isSpecific } from "./scores.js";
import { isPlainAssistant } from "./speakers.js";
import type { Utterance } from "./utterance.js";

export const FIRST_PERSON = /\bI\b|\b(?:[Mm]y|me|myself|[Ww]e|[Oo]ur|us)\b/;
const SECOND_PERSON = /\b(?:you|your|yours|yourself|u|ur|ya|y'all)\b/i;
const PLEASANTRY =
  /^(?:thanks?|thx|sorry|congrat\w*|glad|hope|hoping|good (?:luck|morning|night|to|for)|(?:so |really |it's |it was |always )?(?:great|nice|good|glad|awesome|happy) (?:to (?:hear|see|chat|talk|catch)|talking|chatting|catching)|happy (?:new|birthday)|see you|talk (?:to you|soon)|take care|long time|fingers crossed|welcome|let me know|let's|here's|here is|here are|check (?:out|this|it)|take a look|sounds|that sounds|what an?|how \w+$|(?:I )?can't wait|keep|no (?:problem|worries)|I(?:'m| am) (?:so |really )?(?:sorry|glad|sure|here|proud of|(?:writing|typing) this|happy (?:to|for))|I (?:totally |really |completely )?(?:agree|hope|bet|appreciate|understand|see what|know (?:what|how|the feeling))|(?:it's )?been (?:a while|ages|a (?:few|bit|minute)))\b/i;
const BOILERPLATE =
  /\b(?:as an ai|language model|feel free|let me know|happy to help|hope (?:this|that)|great question|I (?:don't|do not) have (?:access|personal)|I(?:'d| would) be (?:happy|glad)|I can(?:'t|not)? help|I apologi[sz]e|anything else|here are|here's|here is|the following|keep in mind|it(?:'s| is) (?:important|worth|always)|consult (?:with )?(?:a|your)|depends on)\b|:$/i;
/** "We" as people in general. */
const EVERYONE =
  /\b(?:we (?:all|can|should|must|need to keep)|(?:helps?|reminds?|makes?|gives?|keeps?|brings?) us|our lives|ourselves)\b/i;
const SUBJECTS = wordSet("I we We they They");
const WITH_AUXILIARY = /'(?:m|ve|ll|d|re)$|^(?:it|that|there|s?he)'s$/i;
const LEADS_TO_NOUN = wordSet("a an my of the to");
/** With little else in the sentence, these tell only of the moment: "I'm tired", "I think so". */
const MOOD_OR_HEDGE =
  /^(?:I|We)(?:'ll|'d|'re|'m \w+ | (?:will|won't|would|can|could|should|was|were|are)\b)|\b(?:think|guess|feel|felt|know|mean|see|wonder|suppose|bet|wish|forgot|tired|exhausted|bored|busy|hungry|late|done|curious|confused|stuck|kidding|joking|so|it|that|this)\b/;
const REQUEST =
  /^(?:please|give|tell|show|write|make|help|explain|list|find|create|translate|summari[sz]e|suggest|recommend|fix|generate|imagine|pretend)\b/i;
const STANDING_ORDER =
  /^(?:please )?(?:always|never|from now on|call me|(?:don't|do not) (?:ever|use|call|send|suggest|recommend|include))\b/i;
const POINTS_BACK =
  /^(?:it(?! (?:rain|snow))|its|they|their|that|those|these|this (?:is|was|one|has)|(?:one|two|three|some|most|both|each) (?:is|was|are|were|has|have|had|of them)|which)\b/i;
const FOREIGN_PLEASANTRY =
  /^¡?(?:hola|gracias|muchas gracias|buen[oa]s|bonjour|salut|merci|hallo|danke|vielen dank|guten|ciao|grazie|olá|obrigad|привет|спасибо|こんにちは|ありがとう|おはよう|你好|谢谢|مرحبا|شكرا)/i;

/** Whether some word is a verb of the given kind, and not a noun as in "the cut" or "my plans". */
function hasVerb(text: string, isVerb: (word: string) => boolean): boolean {
  const all: string[] = text.match(/[A-Za-z']+/g) ?? [];
  return all.some(
    (word, at) =>
      isVerb(word) &&
      (at > 0 || !isPastVerb(word.toLowerCase())) &&
      !LEADS_TO_NOUN.has(all[at - 1]?.toLowerCase() ?? ""),
  );
}

/** A subject pronoun is as good a sign of a clause as its verb. */
function marksClause(word: string): boolean {
  return SUBJECTS.has(word) || isFiniteVerb(word) || TENSELESS_VERBS.has(word) || WITH_AUXILIARY.test(word);
}

/** Whether it has a subject and a verb, as "Two mugs and a teapot" has not. */
export function isClause(text: string): boolean {
  if (/^(?:because|only|just|still|not)\b/i.test(text)) return false;
  const main = text.split(/, (?:if|after|because|before|when|once) /, 1)[0] ?? "";
  return hasVerb(main, marksClause);
}

export function isPleasantry({ text, isEnglish }: Utterance): boolean {
  return isEnglish ? PLEASANTRY.test(text) : FOREIGN_PLEASANTRY.test(text) && text.length < 40;
}

export function isBoilerplate({ text }: Utterance): boolean {
  return BOILERPLATE.test(text);
}

/** Whether a sentence makes sense only after the one before it. */
export function pointsBack({ text, isEnglish }: Utterance): boolean {
  return (
    isEnglish &&
    (POINTS_BACK.test(text) ||
      /^(?:I|We)\S* (?:[a-z']+ ){1,3}(?:it|them|that|one|there)\b(?! [a-z]+ [a-z]+ [a-z]+ [a-z]+)/.test(text))
  );
}

/** "Write an email to my landlord", as people speak to an assistant. */
export function isRequest({ text, turn }: Utterance): boolean {
  return turn.role === "user" && REQUEST.test(text);
}

function isCommand(text: string): boolean {
  const first = /^(?:just |don't |do not )?([a-z]+) (?:an?|the|my|me|it|up|on|out|to|in|sure|\w+ing)\b/i.exec(
    text,
  )?.[1];
  return REQUEST.test(text) || BASE_VERBS.has(first?.toLowerCase() ?? "");
}

function isOwnNews(text: string, substance: number, isConcrete: boolean): boolean {
  if (isConcrete) return substance >= 0;
  if (EVERYONE.test(text) && !/\bI\b|\bmy\b/i.test(text)) return false;
  if (isLifeEvent(text) || isLasting(text)) return substance >= 0;
  return substance >= (/^(?:I|My|We)\b/.test(text) && !MOOD_OR_HEDGE.test(text) ? 1 : 2);
}

/** Of an assistant's reply, only advice and what names or counts something can be told from general knowledge. */
function isParticular({ text, terms, sentiment }: Utterance): boolean {
  return (
    terms.size - sentiment >= 3 &&
    !/^your?\b(?! can| could| should)/i.test(text) &&
    (isSpecific(text) || /\b(?:recommend|suggest)\b/.test(text))
  );
}

/** Whether a sentence reports something. `isAnchored`: it has a date, or is about someone known by name. */
export function isWorthKeeping(utterance: Utterance, isAnchored: boolean): boolean {
  const { text, terms, sentiment, isQuestion, isEnglish } = utterance;
  if (isQuestion || terms.size === 0 || isPleasantry(utterance)) return false;
  if (!isEnglish) return terms.size >= 2;
  if (isPlainAssistant(utterance.turn)) return isParticular(utterance);
  if (STANDING_ORDER.test(text)) return sentiment === 0 && !/give up|forget/i.test(text);
  const isOwn = FIRST_PERSON.test(text);
  const isConcrete = isAnchored || isSpecific(text);
  const substance = terms.size - sentiment;
  if (isCommand(text)) return isOwn && isConcrete && /\bmy\b/.test(text) && substance >= 3;
  if (!isClause(text))
    return (
      substance >= (isOwn ? 3 : 4) &&
      (isOwn || isConcrete) &&
      !SECOND_PERSON.test(text) &&
      !/^(?:on|in|at) /i.test(text)
    );
  if (SECOND_PERSON.test(text)) return isOwn && !/^your?\b/i.test(text) && substance >= (isConcrete ? 2 : 5);
  if (isOwn) return isOwnNews(text, substance, isConcrete);
  if (isConcrete) return substance >= (isAnchored ? 1 : 2);
  if (hasVerb(text, isPastVerb)) return substance >= 2;
  return sentiment === 0 && substance >= (/^the\b/i.test(text) ? 3 : 4) && !/^\w+ing\b|\bcan\b/i.test(text);
}
