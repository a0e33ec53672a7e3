import type { Llm, LlmReply, LlmRequest } from "../ports/llm.js";

/** Text or a reply to give, an error to throw, or `undefined` for the stock reply. */
type Scripted = string | LlmReply | Error | undefined;

const NUMBERED_TURN = /^\[(\d+)\] (.*?)(?: \(assistant\))?: ("(?:[^"\\]|\\.)*")/gm;
const QUOTED_ENTRY = /^".*"$/gm;

function stockReply({ purpose, messages }: LlmRequest): string {
  const material = messages.at(-1)?.content ?? "";
  if (purpose === "extract") {
    const entries = [...material.matchAll(NUMBERED_TURN)].map(([, number, speaker, quoted]) => ({
      text: `${speaker} said: ${JSON.parse(quoted as string)}`,
      turns: [Number(number)],
    }));
    return JSON.stringify({ entries });
  }
  if (purpose === "summarize") {
    return JSON.stringify({
      summary: material
        .match(QUOTED_ENTRY)
        ?.map((entry) => JSON.parse(entry))
        .join(" "),
    });
  }
  return purpose === "curate" ? '{"proposals":[]}' : "A fake answer.";
}

/** A scriptable model. By default it makes one entry of each turn, and a summary of all the entries shown. */
export class FakeLlm implements Llm {
  readonly fingerprint = "fake-llm";
  readonly calls: LlmRequest[] = [];

  constructor(public script: (request: LlmRequest) => Scripted | Promise<Scripted> = () => undefined) {}

  async complete(request: LlmRequest): Promise<LlmReply> {
    this.calls.push(request);
    const reply = (await this.script(request)) ?? stockReply(request);
    if (reply instanceof Error) throw reply;
    return typeof reply === "string" ? { text: reply } : reply;
  }
}
