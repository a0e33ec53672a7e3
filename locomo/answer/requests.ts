import type { Prompts } from "../../src/engine/prompts.js";
import { readJsonReply, unusableReply, withoutThinking } from "../../src/language/json-reply.js";
import type { LlmReply, LlmRequest } from "../../src/ports/llm.js";
import type { Question } from "../data/dataset.js";
import type { Retrieval } from "../retrieve/retrieve.js";

export type Asked = Pick<Retrieval, "question" | "context" | "askedAt">;

/** What `ask` sends, so that every preset is answered as a user's question is. */
export function answerRequest(prompts: Prompts, { question, context, askedAt }: Asked): LlmRequest {
  const memory = context || "The memory holds nothing on this.";
  return {
    purpose: "answer",
    messages: [
      { role: "system", content: prompts.get("answer") },
      { role: "user", content: `${memory}\n\nToday is ${askedAt.slice(0, 10)}.\nQuestion: ${question.text}` },
    ],
  };
}

export function readAnswer({ text, finishReason }: LlmReply): string {
  if (finishReason === "length") throw unusableReply("was cut off at the token limit");
  if (finishReason === "content_filter") throw unusableReply("was a refusal");
  const answer = withoutThinking(text).trim();
  if (answer === "") throw unusableReply("was empty");
  return answer;
}

/** As JSON, so that an answer cannot pass for the reference or for an instruction. */
export function judgeRequest(prompts: Prompts, question: Question, answer: string): LlmRequest {
  return {
    purpose: "judge",
    messages: [
      { role: "system", content: prompts.get("judge") },
      { role: "user", content: JSON.stringify({ question: question.text, reference: question.answer, answer }) },
    ],
  };
}

/** Whether the judge found the answer correct. */
export function readVerdict(reply: LlmReply): boolean {
  const verdict = String(readJsonReply(reply, "verdict")).trim().toLowerCase();
  if (verdict !== "correct" && verdict !== "wrong")
    throw unusableReply('had a verdict other than "correct" or "wrong"');
  return verdict === "correct";
}
