import type { Turn } from "../../domain/records.js";
import { chunksOf } from "../../language/passages.js";
import { countTokens } from "../../language/tokens.js";
import type { ExtractionRequest } from "../../ports/extractor.js";

/** Bounds the cost of one huge paste, and what an outage in the middle of it wastes. */
const PARTS_MAX = 16;
const PART_MIN_CHARS = 16;

/** What one call shows the model, and the whole turns that its numbers stand for. */
export interface Reading {
  shown: ExtractionRequest;
  numbered: readonly Turn[];
}

function split(text: string, tokens: number, maxTokens: number): string[] {
  if (tokens <= maxTokens || text.length <= PART_MIN_CHARS) return [text];
  const room = Math.max(PART_MIN_CHARS, Math.floor((0.9 * text.length * maxTokens) / tokens));
  return chunksOf(text, room)
    .map(({ start, end }) => text.slice(start, end))
    .flatMap((part) => split(part, countTokens(part), maxTokens));
}

/** Of a huge turn the middle is left out, since people speak before and after what they paste. */
function partsOf(turn: Turn, maxTokens: number): Turn[] {
  if (turn.tokens <= maxTokens) return [turn];
  const texts = split(turn.text, turn.tokens, maxTokens);
  texts.splice(PARTS_MAX / 2, texts.length - PARTS_MAX);
  return texts.map((text) => ({
    ...turn,
    text,
    tokens: countTokens(text),
    dates: turn.dates?.filter(({ phrase }) => text.includes(phrase)),
  }));
}

/** The request with the first part of each long turn, then one more reading for each further part. */
export function readingsOf(request: ExtractionRequest, maxTurnTokens: number): Reading[] {
  const numbered = request.events.flat();
  const parts = numbered.map((turn) => partsOf(turn, maxTurnTokens));
  const further = numbered.flatMap((turn, at) =>
    (parts[at] ?? []).slice(1).map((part) => ({
      shown: { ...request, context: [turn], events: [[part]] },
      numbered: [turn],
    })),
  );
  return [{ shown: { ...request, events: [parts.map(([first]) => first as Turn)] }, numbered }, ...further];
}
