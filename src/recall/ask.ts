import { MemoryError } from "../domain/memory-error.js";
import { localDate } from "../domain/time.js";
import type { Engine } from "../engine/engine.js";
import { withoutThinking } from "../language/json-reply.js";
import type { LlmReply } from "../ports/llm.js";
import type { RecallInput } from "./inputs.js";
import { askedAt } from "./reading/now.js";
import { type RecallResult, recall } from "./recall.js";

export interface AskResult extends Omit<RecallResult, "context" | "tokens"> {
  answer: string;
}

function unusable(problem: string, remedy: string): MemoryError {
  return new MemoryError({ code: "UNUSABLE_REPLY", problem, remedy, retryable: true });
}

function answerIn({ text, finishReason }: LlmReply): string {
  if (finishReason === "length") {
    throw unusable("The model's answer was cut off.", "Lower maxTokens, or allow the model more output.");
  }
  if (finishReason === "content_filter") throw unusable("The model refused to answer.", "Reword the question.");
  const answer = withoutThinking(text).trim();
  if (answer === "") throw unusable("The model's answer was empty.", "Ask again, or use another model.");
  return answer;
}

export async function ask(engine: Engine, input: RecallInput): Promise<AskResult> {
  const llm = engine.llm?.for(input.userId);
  if (!llm) {
    throw new MemoryError({
      code: "LLM_REQUIRED",
      problem: "ask needs a language model, and none is set.",
      remedy: "Set llm (--model on the command line), or use recall, which gives the evidence without one.",
    });
  }
  const { context, tokens: _tokens, ...evidence } = await recall(engine, input);
  const today = localDate(askedAt(engine, input));
  const reply = await llm.complete({
    purpose: "answer",
    signal: engine.closing,
    messages: [
      { role: "system", content: engine.prompts.get("answer") },
      {
        role: "user",
        content: `${context || "The memory holds nothing on this."}\n\nToday is ${today}.\nQuestion: ${input.query}`,
      },
    ],
  });
  return { answer: answerIn(reply), ...evidence };
}
