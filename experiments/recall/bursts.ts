import type { Conversation, Question, Turn } from "../../locomo/data/dataset.js";
import { sentences } from "../../src/language/sentences.js";
import { terms } from "../../src/language/terms.js";

function sharedTerms(a: string, b: string): number {
  const others = terms(b);
  return new Set(terms(a).filter((term) => others.includes(term))).size;
}

function nearestToAnswer(pieces: Turn[], { text, answer }: Question): Turn {
  const fit = (piece: Turn): number =>
    2 * sharedTerms(answer, piece.text) + sharedTerms(text, piece.text) + piece.text.length / 500;
  return pieces.reduce((best, piece) => (fit(piece) > fit(best) ? piece : best));
}

/** The same conversation as if sent a sentence at a time, so that weights also suit bursts of short messages. */
export function inBursts({ id, turns, questions }: Conversation): Conversation {
  const pieces = new Map(
    turns.map((turn) => [turn.id, sentences(turn.text).map((text, i) => ({ ...turn, id: `${turn.id}.${i}`, text }))]),
  );
  return {
    id: `${id} in bursts`,
    turns: [...pieces.values()].flat(),
    questions: questions.map((question) => ({
      ...question,
      evidence: question.evidence.map((turnId) => nearestToAnswer(pieces.get(turnId) as Turn[], question).id),
    })),
  };
}
