import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { standInReply } from "../../locomo/stand-in-llm.js";
import { countTokens } from "../../src/language/tokens.js";
import type { LlmMessage } from "../../src/ports/llm.js";

export interface SeenCall {
  purpose: "extract" | "summarize";
  /** The system message, and the reply schema, which some providers bill. */
  instructionTokens: number;
  materialTokens: number;
  outputTokens: number;
}

interface CountingServer {
  baseURL: string;
  calls: SeenCall[];
  close(): void;
}

/** What OpenAI's chat format adds to each message. */
const MESSAGE_TOKENS = 4;

/** An OpenAI-compatible server on the loopback interface, which counts what reaches it. */
export async function countingServer(): Promise<CountingServer> {
  const calls: SeenCall[] = [];
  const server = createServer(async (request, response) => {
    const { messages, response_format } = (await json(request)) as { messages: LlmMessage[]; response_format: object };
    const [system = 0, ...others] = messages.map(({ content }) => countTokens(content) + MESSAGE_TOKENS);
    const purpose = messages[0]?.content.includes('{"entries"') ? "extract" : "summarize";
    const content = standInReply({ purpose, messages });
    calls.push({
      purpose,
      instructionTokens: system + countTokens(JSON.stringify(response_format)),
      materialTokens: others.reduce((sum, tokens) => sum + tokens, 0),
      outputTokens: countTokens(content),
    });
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason: "stop" }] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    baseURL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    calls,
    close: () => server.close().closeAllConnections(),
  };
}
