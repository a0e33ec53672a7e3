import { withoutContexts } from "../domain/context-frame.js";

const TEXT_PARTS = ["text", "input_text", "output_text"];

/** What the AI SDK's and OpenAI's messages have in common. An item with no role is tool traffic. */
export interface PromptMessage {
  role?: string;
  name?: string;
  content?: unknown;
  providerOptions?: unknown;
}

export interface Speech {
  role: "user" | "assistant";
  name?: string;
  content: string;
}

export interface Dialogue {
  /** What the user said last. */
  question: string;
  /** The user's messages that this call is the first to carry: none when it returns a tool's result. */
  fresh: Speech[];
  /** The user's message before those, which the model has answered. */
  previous?: string;
}

export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content.flatMap((part) => (TEXT_PARTS.includes(part?.type) ? part.text : [])).join("\n");
}

function isInstruction({ role }: PromptMessage): boolean {
  return role === "system" || role === "developer";
}

function isUsers({ role }: PromptMessage): boolean {
  return role === "user";
}

function speechIn(messages: readonly PromptMessage[]): Speech[] {
  return messages
    .map(({ name, content }): Speech => ({ role: "user", name, content: withoutContexts(textOf(content)) }))
    .filter(({ content }) => content.trim() !== "");
}

/** Whatever stands before the model's last reply is history, and was stored by the call that got that reply. */
export function readDialogue(prompt: readonly PromptMessage[]): Dialogue {
  const messages = prompt.filter((message) => !isInstruction(message));
  const end = messages.findLastIndex(isUsers) + 1;
  const start = messages.slice(0, end).findLastIndex((message) => !isUsers(message)) + 1;
  const latest = speechIn(messages.slice(start, end));
  // An assistant message with no tool result after it only puts the first words in the model's mouth.
  const returnsToolResult = messages.slice(end).some(({ role }) => role !== "assistant");
  return {
    question: latest.map(({ content }) => content).join("\n"),
    fresh: returnsToolResult ? [] : latest,
    previous: speechIn(messages.slice(0, start).filter(isUsers).slice(-1))[0]?.content,
  };
}

/** The context goes after the app's own instructions: in the same message, as some chat templates allow only one. */
export function withContext<Message extends PromptMessage>(prompt: readonly Message[], context: string): Message[] {
  if (context === "") return [...prompt];
  const at = prompt.findIndex((message) => !isInstruction(message));
  const last = prompt[at - 1];
  // Provider options may mark the message for caching, which text that changes with each call would defeat.
  if (typeof last?.content === "string" && last.providerOptions === undefined) {
    return prompt.with(at - 1, { ...last, content: `${last.content}\n\n${context}` });
  }
  return prompt.toSpliced(at, 0, { role: "system", content: context } as Message);
}
