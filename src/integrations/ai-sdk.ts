import type { LanguageModel } from "ai";
import { invalidInput } from "../domain/memory-error.js";
import type { Memory } from "../index.js";
import { textOf, withContext } from "./dialogue.js";
import { type Exchange, Exchanges, type WithMemoryOptions } from "./exchange.js";
import { overlay } from "./overlay.js";

export type { WithMemoryOptions };

/** What is used of it here is the same in version 2 of the specification. */
type Model = Extract<LanguageModel, { specificationVersion: "v3" }>;
type Call = Parameters<Model["doGenerate"]>[0];
type Generated = Awaited<ReturnType<Model["doGenerate"]>>;
type Streamed = Awaited<ReturnType<Model["doStream"]>>;
type Part = Streamed["stream"] extends ReadableStream<infer Value> ? Value : never;

/** Passes a stream on as it comes. The exchange is stored before the last part, so it is there when the call ends. */
function storing(source: ReadableStream<Part>, exchange: Exchange): ReadableStream<Part> {
  const reader = source.getReader();
  const blocks = new Map<string, string>();
  let isBroken = false;
  let isFinished = false;
  return new ReadableStream({
    async pull(controller): Promise<void> {
      const { value: part } = await reader.read().catch(async (error) => {
        await exchange.finish();
        throw error;
      });
      if (part?.type === "text-delta") blocks.set(part.id, (blocks.get(part.id) ?? "") + part.delta);
      if (part?.type === "error") isBroken = true;
      if (!isFinished && (!part || part.type === "finish")) {
        isFinished = true;
        const reply = part && !isBroken ? [...blocks.values()].join("\n") : undefined;
        await exchange.finish(reply).catch((error) => controller.enqueue({ type: "error", error }));
      }
      if (part) controller.enqueue(part);
      else controller.close();
    },
    async cancel(reason): Promise<void> {
      await Promise.all([reader.cancel(reason), exchange.finish()]);
    },
  });
}

/** The same model, which recalls before each call and stores the exchange after it. */
export function withMemory<Wrapped extends Exclude<LanguageModel, string>>(
  model: Wrapped,
  memory: Memory,
  options: WithMemoryOptions,
): Wrapped {
  if (typeof model?.doGenerate !== "function") {
    throw invalidInput("withMemory: the first argument is not a model.", 'For a model id, pass gateway("the id").');
  }
  const inner = model as Model;
  const exchanges = new Exchanges(memory, options);
  return overlay(model, {
    async doGenerate(call: Call): Promise<Generated> {
      const exchange = await exchanges.begin(call.prompt);
      const result = await inner.doGenerate({ ...call, prompt: withContext(call.prompt, exchange.context) });
      await exchange.finish(textOf(result.content));
      return result;
    },
    async doStream(call: Call): Promise<Streamed> {
      const exchange = await exchanges.begin(call.prompt);
      const result = await inner.doStream({ ...call, prompt: withContext(call.prompt, exchange.context) });
      return { ...result, stream: storing(result.stream, exchange) };
    },
  });
}
