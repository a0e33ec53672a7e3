import { failure, mockServer } from "../adapters/mock-server.js";

/** Text to say, with a tool call after it, or with a stream that never ends; or an error status. */
type Step = string | { text: string; callsTool?: true; hangs?: true } | number;

const TOOL_CALL = { index: 0, id: "call_1", type: "function", function: { name: "weather", arguments: "{}" } };
const event = (data: unknown) => `data: ${JSON.stringify(data)}\n\n`;

/** An OpenAI-compatible server that gives these replies in turn. */
export function chatServer(...steps: Step[]) {
  return mockServer(({ body, url }, response) => {
    const step = steps.shift()!;
    if (typeof step === "number") return failure(step, "No.");
    const { text, callsTool, hangs } =
      typeof step === "string" ? ({ text: step } as Exclude<Step, string | number>) : step;
    const tool_calls = callsTool && [TOOL_CALL];
    const finish_reason = callsTool ? "tool_calls" : "stop";
    const output = [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }];
    const whole = url.endsWith("/responses")
      ? { id: "resp_1", object: "response", output }
      : { id: "c1", choices: [{ index: 0, message: { role: "assistant", content: text, tool_calls }, finish_reason }] };
    if (!body?.stream) return { body: whole, headers: { "x-request-id": "req_1" } };

    response.writeHead(200, { "content-type": "text/event-stream" });
    if (url.endsWith("/responses")) {
      response.write(event({ type: "response.created", response: { ...whole, output: [] } }));
      response.end(event({ type: "response.completed", response: whole }));
      return;
    }
    const chunk = (choice: object) => event({ id: "c1", choices: [{ index: 0, ...choice }] });
    for (const content of text.split(/(?= )/)) response.write(chunk({ delta: { role: "assistant", content } }));
    if (!hangs) response.end(`${chunk({ delta: { tool_calls }, finish_reason })}data: [DONE]\n\n`);
  });
}
