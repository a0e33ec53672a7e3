import type OpenAI from "openai";
import { type PromptMessage, textOf, withContext } from "./dialogue.js";

/** A reply, as far as it has been streamed. */
export interface Reply {
  text: string;
  isWhole: boolean;
}

/** Where one of OpenAI's APIs keeps the dialogue. */
export interface Endpoint<Body, Result, Chunk> {
  messagesOf(body: Body): readonly PromptMessage[];
  withContext(body: Body, context: string): Body;
  replyIn(result: Result): string;
  follow(reply: Reply, chunk: Chunk): Reply;
}

type ChatBody = OpenAI.ChatCompletionCreateParams;
type ResponseBody = OpenAI.Responses.ResponseCreateParams;
type ResponseEvent = OpenAI.Responses.ResponseStreamEvent;

export const CHAT: Endpoint<ChatBody, OpenAI.ChatCompletion, OpenAI.ChatCompletionChunk> = {
  messagesOf: ({ messages = [] }) => messages,
  withContext: (body, context) => ({ ...body, messages: withContext(body.messages, context) }),
  replyIn: ({ choices }) => textOf(choices?.[0]?.message?.content),
  follow(reply, { choices }) {
    const first = choices?.find(({ index }) => !index);
    return {
      text: reply.text + textOf(first?.delta?.content),
      isWhole: reply.isWhole || Boolean(first?.finish_reason),
    };
  },
};

export const RESPONSES: Endpoint<ResponseBody, OpenAI.Responses.Response, ResponseEvent> = {
  messagesOf: ({ input = [] }) =>
    typeof input === "string" ? [{ role: "user", content: input }] : (input as PromptMessage[]),
  // Unlike input, instructions are not carried on to the next response, so contexts do not pile up.
  withContext: (body, context) => ({
    ...body,
    instructions: [body.instructions, context].filter(Boolean).join("\n\n"),
  }),
  replyIn: ({ output }) => textOf(output?.flatMap((item) => (item.type === "message" ? item.content : []))),
  follow(reply, event) {
    if (event.type === "response.output_text.delta") return { ...reply, text: reply.text + event.delta };
    if (event.type === "response.failed" || event.type === "error") return { text: "", isWhole: false };
    if (event.type !== "response.completed" && event.type !== "response.incomplete") return reply;
    return { text: RESPONSES.replyIn(event.response) || reply.text, isWhole: true };
  },
};
