import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { describe, expect, test } from "@jest/globals";
import { generateText, stepCountIs, streamText, tool } from "ai";
import OpenAI from "openai";
import { z } from "zod";
import type { Memory } from "../../src/index.js";
import { withMemory as wrapModel } from "../../src/integrations/ai-sdk.js";
import { withMemory as wrapClient } from "../../src/integrations/openai.js";
import { mockServer } from "../adapters/mock-server.js";
import { listAll, open, textsOf } from "../support/memories.js";
import { chatServer } from "./chat-server.js";

const ana = { userId: "ana" };
const user = (content: string) => ({ role: "user" as const, content });
const assistant = (content: string) => ({ role: "assistant" as const, content });
const modelAt = (baseURL: string) => createOpenAICompatible({ name: "mock", baseURL })("m");
const clientAt = (baseURL: string) => new OpenAI({ baseURL, apiKey: "none", maxRetries: 0 });

type Ask = (baseURL: string, memory: Memory, options: any, messages: any[]) => Promise<unknown>;

const aiSettings = (...[baseURL, memory, options, messages]: Parameters<Ask>) => ({
  model: wrapModel(modelAt(baseURL), memory, options),
  messages,
  allowSystemInMessages: true,
  tools: { weather: tool({ inputSchema: z.object({}), execute: () => "sunny" }) },
  stopWhen: stepCountIs(3),
  maxRetries: 0,
});

const runTools = (stream: any): Ask => {
  const weather = { name: "weather", description: "", parameters: {}, function: () => "sunny" };
  return (baseURL, memory, options, messages) =>
    wrapClient(clientAt(baseURL), memory, options)
      .chat.completions.runTools({ model: "m", messages, stream, tools: [{ type: "function", function: weather }] })
      .finalContent();
};

const WAYS: Record<string, Ask> = {
  generateText: async (...call) => (await generateText(aiSettings(...call))).text,
  async streamText(...call) {
    const failures: unknown[] = [];
    const result = streamText({ ...aiSettings(...call), onError: ({ error }) => void failures.push(error) });
    await result.consumeStream();
    if (failures[0]) throw failures[0];
    return result.text;
  },
  openai: runTools(false),
  "openai, streaming": runTools(true),
};

describe.each(Object.entries(WAYS))("%s", (_, ask) => {
  test("recalls before the call, and stores the exchange after it", async () => {
    const [memory, { baseURL, calls }] = [await open(), await chatServer("It is Juno.")];
    await memory.add("My greyhound is called Juno.", { userId: "ana", conversationId: "old" });
    await memory.add("My greyhound is called Zanzibar.", { userId: "ben" });
    const messages = [{ role: "system", content: "Be brief." }, user("What is my greyhound called?")];
    const options = { ...ana, conversationId: "new", metadata: { app: "pets" } };
    expect(await ask(baseURL, memory, options, messages)).toBe("It is Juno.");
    expect(calls[0]!.body.messages).toEqual([
      { role: "system", content: expect.stringMatching(/^Be brief\.\n\n<memory.*called Juno\.\n<\/memory>$/s) },
      user("What is my greyhound called?"),
    ]);
    expect(messages[0]!.content).toBe("Be brief.");
    expect((await listAll(memory, "turn")).slice(1)).toMatchObject([
      { role: "user", text: "What is my greyhound called?", metadata: { app: "pets" } },
      { role: "assistant", text: "It is Juno.", sources: [{ conversationId: "new" }] },
    ]);
  });

  test("resent history is not learned again, even once forgotten, and a second ok survives", async () => {
    const [memory, { baseURL }] = [await open(), await chatServer("Nice.", "Good.", "Good.")];
    const messages = [user("I keep bees.")];
    await ask(baseURL, memory, ana, messages);
    await memory.forget({ ...ana, filter: { speaker: "user" } });
    await ask(baseURL, memory, ana, [...messages, assistant("Nice."), user("ok")]);
    await ask(baseURL, memory, ana, [...messages, assistant("Nice."), user("ok"), assistant("Good."), user("ok")]);
    expect(await textsOf(memory, "turn")).toEqual(["Nice.", "ok", "Good.", "ok", "Good."]);
  });

  test("a context that comes back, from the model or the user, is not learned", async () => {
    const [memory, first] = [await open(), await chatServer("Yes.")];
    await memory.add("I keep bees.", ana);
    await ask(first.baseURL, memory, ana, [user("Bees?")]);
    const injected = first.calls[0]!.body.messages[0].content;
    expect(injected).toContain("I keep bees.");
    await ask((await chatServer(`${injected} So.`)).baseURL, memory, ana, [user(`${injected}\nAnd?`)]);
    expect(await textsOf(memory, "turn")).toEqual(["I keep bees.", "Bees?", "Yes.", "And?", "So."]);
  });

  test("a tool loop stores the question once, and no tool traffic", async () => {
    const [memory, { baseURL, calls }] = [
      await open(),
      await chatServer({ text: "I'll look.", callsTool: true }, "Go."),
    ];
    await memory.add("I swim at Whitby.", ana);
    await ask(baseURL, memory, ana, [user("Can I swim today?")]);
    expect(calls[1]!.body.messages).toMatchObject([
      { content: expect.stringContaining("Whitby") },
      {},
      {},
      { role: "tool" },
    ]);
    expect(await textsOf(memory, "turn")).toEqual(["I swim at Whitby.", "Can I swim today?", "I'll look.", "Go."]);
  });

  test("a failed call stores nothing, and asking again stores the question once", async () => {
    const [memory, { baseURL }] = [await open(), await chatServer(400, "One.", "One.", "Two.")];
    const again = () => ask(baseURL, memory, ana, [user("Pick a number.")]);
    await expect(again()).rejects.toThrow("No.");
    expect(await textsOf(memory, "turn")).toEqual([]);
    for (let times = 0; times < 3; times++) await again();
    expect(await textsOf(memory, "turn")).toEqual(["Pick a number.", "One.", "Two."]);
  });

  test("trouble with the memory fails the call, unless onError takes it", async () => {
    const [memory, { baseURL }] = [await open(), await chatServer("Long.", "Hello.")];
    await expect(ask(baseURL, memory, ana, [user("word ".repeat(300_000))])).rejects.toThrow("1 MB");
    await memory.close();
    await expect(ask(baseURL, memory, ana, [user("Hi.")])).rejects.toThrow("closed");
    const codes: string[] = [];
    const onError = ({ code }: any) => codes.push(code);
    expect(await ask(baseURL, memory, { ...ana, onError }, [user("Hi.")])).toBe("Hello.");
    expect(codes).toEqual(["CLOSED", "CLOSED"]);
  });
});

test("a wrong argument is refused when wrapping", async () => {
  const memory = await open();
  expect(() => wrapModel("openai/gpt-5" as any, memory, ana)).toThrow("not a model");
  expect(() => wrapClient({} as any, memory, ana)).toThrow("not an openai client");
  expect(() => wrapClient(clientAt("http://127.0.0.1"), open() as any, ana)).toThrow("await openMemory");
  expect(() => wrapModel(modelAt("http://127.0.0.1"), memory, {} as any)).toThrow("userId is required");
});

test("AI SDK: an aborted stream keeps the user's words and not half a reply", async () => {
  const [memory, { baseURL }] = [await open(), await chatServer({ text: "Well now", hangs: true })];
  const stop = new AbortController();
  const model = wrapModel(modelAt(baseURL), memory, ana);
  expect([model.modelId, model.provider]).toEqual(["m", "mock.chat"]);
  for await (const _ of streamText({ model, prompt: "I keep bees.", abortSignal: stop.signal }).textStream)
    stop.abort();
  expect(await textsOf(memory, "turn")).toEqual(["I keep bees."]);
});

test("openai: a stream that is left keeps the user's words and not half a reply", async () => {
  const [memory, { baseURL }] = [await open(), await chatServer({ text: "Well now", hangs: true }, "Nice.")];
  const { completions } = wrapClient(clientAt(baseURL), memory, ana).chat;
  const stream = await completions.create({ model: "m", messages: [user("I keep bees.")], stream: true });
  for await (const _ of stream) break;
  expect(stream.controller.signal.aborted).toBe(true);
  expect(await textsOf(memory, "turn")).toEqual(["I keep bees."]);
  await completions.create({ model: "m", messages: [user("I keep bees."), user("And hens.")] });
  expect(await textsOf(memory, "turn")).toEqual(["I keep bees.", "And hens.", "Nice."]);
});

test("openai: the client keeps its helpers and other methods, and the original is left alone", async () => {
  const [memory, { baseURL, calls }] = [await open(), await chatServer("A.", "B.", "C.", "D.", "E.")];
  const original = clientAt(baseURL);
  const client = wrapClient(original, memory, ana);
  const body = (text: string) => ({ model: "m", messages: [user(text)] });
  expect(client).toBeInstanceOf(OpenAI);
  expect(await client.chat.completions.create(body("a")).withResponse()).toMatchObject({
    request_id: "req_1",
    data: { _request_id: "req_1", choices: [{ message: { content: "A." } }] },
  });
  await client.chat.completions.parse(body("b"));
  await client.withOptions({ timeout: 9000 }).chat.completions.stream(body("c")).done();
  await original.chat.completions.create(body("d"));
  await client.models.retrieve("m");
  expect(calls.at(-1)!.url).toBe("/v1/models/m");
  expect(await textsOf(memory, "turn")).toEqual(["a", "A.", "b", "B.", "c", "C."]);
});

test("openai: responses get the context as instructions, and are stored, streamed or not", async () => {
  const [memory, { baseURL, calls }] = [await open(), await chatServer("Nice.", "Bees.", "Sunny.")];
  const { responses } = wrapClient(clientAt(baseURL), memory, ana);
  expect((await responses.create({ model: "m", input: "I keep bees." })).output_text).toBe("Nice.");
  const question = { role: "user" as const, content: [{ type: "input_text" as const, text: "What do I keep?" }] };
  await responses.stream({ model: "m", instructions: "Be brief.", input: [question] }).finalResponse();
  expect(calls[1]!.body.instructions).toMatch(/^Be brief\.\n\n<memory.*I keep bees/s);
  await responses.create({ model: "m", input: [{ type: "function_call_output", call_id: "1", output: "sun" }] });
  expect(await textsOf(memory, "turn")).toEqual(["I keep bees.", "Nice.", "What do I keep?", "Bees.", "Sunny."]);
});

test("openai: a stream that ends unmarked is whole, unless it was aborted", async () => {
  const memory = await open();
  const unmarked = await mockServer(() => ({ body: 'data: {"choices":[{"delta":{"content":"Nice."}}]}\n\n' }));
  const hanging = await chatServer({ text: "Well", hangs: true });
  const streamFrom = ({ baseURL }: { baseURL: string }, text: string) =>
    wrapClient(clientAt(baseURL), memory, ana).chat.completions.create({
      model: "m",
      messages: [user(text)],
      stream: true,
    });
  for await (const _ of await streamFrom(unmarked, "I keep bees."));
  const aborted = await streamFrom(hanging, "And hens.");
  for await (const _ of aborted) aborted.controller.abort();
  expect(await textsOf(memory, "turn")).toEqual(["I keep bees.", "Nice.", "And hens."]);
});
