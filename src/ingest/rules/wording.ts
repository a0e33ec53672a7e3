import type { Turn } from "../../domain/records.js";
import { termOf } from "../../language/terms.js";
import { dateNotes, withDatesSpelt } from "./dated-text.js";
import { leadingName } from "./referent.js";
import { asOpening, nameOf } from "./speakers.js";
import { inThirdPerson } from "./third-person.js";
import type { Utterance } from "./utterance.js";
import { FIRST_PERSON, isClause } from "./worth.js";

/** The words in quotation marks, followed by what their dates mean. */
export function quotation(text: string, turn: Turn): string {
  const notes = dateNotes(text, turn);
  const stop =
    /[?？؟]$|[.!?]["”]$/.test(text) || notes
      ? ""
      : /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]$/u.test(text)
        ? "。"
        : ".";
  return `"${text.replace(/["“”]/g, "'")}${stop}"${notes && `${notes}.`}`;
}

export function withCapital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A sentence as a narrator would tell it, with no full stop, or `undefined` where only a quotation is safe. */
export function narrated({ text, turn, isEnglish }: Utterance, dated = withDatesSpelt): string | undefined {
  if (!isEnglish || !isClause(text) || /^(?:please|always|never|call|from now)\b/i.test(text)) return undefined;
  const told = inThirdPerson(dated(text, turn), nameOf(turn));
  return told && (told.startsWith(nameOf(turn)) ? asOpening(told) : withCapital(told));
}

/** How a sentence starts when it follows "said that". A capital that may or may not be a name's gives `undefined`. */
function asReported(sentence: string, original: string): string | undefined {
  const first = /^\p{L}+/u.exec(sentence)?.[0].toLowerCase() ?? "";
  if (termOf(first) === "" || /^\p{Ll}/u.test(original)) return sentence.charAt(0).toLowerCase() + sentence.slice(1);
  return leadingName(sentence) ? sentence : undefined;
}

/** A statement that names its speaker and stands without its conversation. */
function attributed(utterance: Utterance): string | undefined {
  const told = narrated(utterance);
  if (told && FIRST_PERSON.test(utterance.text)) return told;
  const reported = told && asReported(told, utterance.text);
  return reported && `${asOpening(nameOf(utterance.turn))} said that ${reported}`;
}

export function quotedPassage(utterances: readonly Utterance[]): string {
  const text = utterances.map(({ text, quotable = text }) => withCapital(quotable)).join(". ");
  const { turn } = utterances.find(({ turn }) => turn.dates?.length) ?? (utterances[0] as Utterance);
  return `${asOpening(nameOf(turn))} said: ${quotation(text, turn)}`;
}

/** Sentences that belong together, the later ones leaning on the first. */
export function passage(utterances: readonly Utterance[]): string {
  const told = utterances.map((utterance, at) => (at === 0 ? attributed(utterance) : narrated(utterance)));
  return told.every(Boolean) ? `${told.join(". ")}.` : quotedPassage(utterances);
}
