import type { Llm } from "../src/index.js";
import { countTokens } from "../src/language/tokens.js";
import type { LlmRequest } from "../src/ports/llm.js";

export const ENTRY_TOKENS = 20;
export const SUMMARY_TOKENS = 200;

const NUMBERED_TURN = /^\[(\d+)\] (.*)$/gm;

/** Exactly so many tokens: the first words of `text`, padded where it is short. */
function opening(text: string, tokens: number): string {
  let kept = "";
  for (const word of text.match(/[\p{L}\p{N}']+/gu) ?? []) {
    const longer = `${kept} ${word}`.trim();
    if (countTokens(longer) > tokens) break;
    kept = longer;
  }
  return kept + " so".repeat(tokens - countTokens(kept));
}

/** One entry for each turn, and a summary of the greatest length that the prompt allows. */
export function standInReply({ purpose, messages }: LlmRequest): string {
  const material = messages.at(-1)?.content ?? "";
  if (purpose === "summarize") return JSON.stringify({ summary: opening(material, SUMMARY_TOKENS) });
  const entries = [...material.matchAll(NUMBERED_TURN)].map(([, number, line = ""]) => ({
    kind: "fact",
    text: opening(line, ENTRY_TOKENS),
    turns: [Number(number)],
    subject: line.split(":")[0],
    when: null,
    topic: `life/topic-${number}`,
    slot: null,
    abstraction: 0.1,
    importance: 0.5,
  }));
  return JSON.stringify({ entries });
}

/** Shows what a build would cost, with replies of a realistic size and no meaning. */
export function standInLlm(contextTokens?: number): Llm {
  return { fingerprint: "stand-in", contextTokens, complete: async (request) => ({ text: standInReply(request) }) };
}
