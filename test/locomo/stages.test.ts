import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { buildConversation, userOf } from "../../locomo/build.js";
import { askedAt, readDataset } from "../../locomo/data/dataset.js";
import { dryRun } from "../../locomo/dry-run.js";
import { evaluate } from "../../locomo/evaluate.js";
import { PRESETS, type PresetName } from "../../locomo/presets.js";
import { MemoryError } from "../../src/index.js";
import type { LlmRequest } from "../../src/ports/llm.js";
import { FakeClock, FakeEmbedder, FakeLlm } from "../../src/testing/index.js";
import { open } from "../support/memories.js";
import { edited, figures, optionsWith, TINY } from "./evaluating.js";

const DOWN = new MemoryError({ code: "PROVIDER_UNAVAILABLE", problem: "Down.", remedy: "Wait.", retryable: true });
const REFUSED = new MemoryError({ code: "PROVIDER_REFUSED", problem: "No credit.", remedy: "Add some." });

/** Answers "a tandem" to everything, and judges by equality. */
function stock({ purpose, messages }: LlmRequest) {
  if (purpose !== "judge") return purpose === "answer" ? "a tandem" : undefined;
  const { reference, answer } = JSON.parse(messages[1]!.content);
  return JSON.stringify({ verdict: reference === answer ? "Correct" : "wrong" });
}

function isAbout({ purpose, messages }: LlmRequest, stage: string, words: string) {
  return purpose === stage && messages[1]!.content.includes(words);
}

function callsOf(llm: FakeLlm, purpose: string) {
  return llm.calls.filter((call) => call.purpose === purpose);
}

test("evidence recall averages over questions with evidence, and keeps the adversarial ones apart", async () => {
  const results = await evaluate(optionsWith({ presets: ["bm25"] }));
  const recallOf = (group: string) => figures(results, group).evidence!.budgets[1]!.recall.mean;
  expect(figures(results, "overall").evidence).toMatchObject({ questions: 5, recallAt10: { mean: 4 / 5 } });
  expect(["multi-hop", "single-hop", "overall", "adversarial"].map(recallOf)).toEqual([1, 2 / 3, 4 / 5, 1]);
  expect(figures(results, "open-domain").evidence).toBeUndefined();
  expect(results.data).toMatchObject({ conversations: 2, turns: 9, questions: 7, withoutEvidence: 1 });
});

test("every preset runs within its budgets, under the one answer prompt", async () => {
  const llm = new FakeLlm(stock);
  const reranked: string[] = [];
  const rerank = async (query: string, passages: string[]) => passages.map((text) => -reranked.push(query + text));
  const options = optionsWith({
    presets: Object.keys(PRESETS) as PresetName[],
    maxTokens: 60,
    memory: { llm, embedder: new FakeEmbedder(), reranker: { rerank } },
  });
  const results = await evaluate(options);
  const byName = Object.fromEntries(results.presets.map((preset) => [preset.preset, preset]));
  expect(results.failures).toBe(0);
  expect(new Set(callsOf(llm, "answer").map(({ messages }) => messages[0]!.content)).size).toBe(1);
  expect(byName.bm25!.questions[0]!.scores.map(({ budget }) => budget)).toEqual([60, 500, 1000, 2000, 4000]);
  expect(byName.full!.questions[4]!.scores).toMatchObject([{ budget: null, found: ["D10:2"] }]);
  expect(byName.paper!.questions[4]!.shown.turns).toEqual([]);
  expect(byName.paper!.questions[4]!.scores[0]!.extracted).toEqual(["D10:2"]);
  expect(byName.event!.built!.summaries).toBe(0);
  expect(byName.ours!.built!.summaries).toBe(4);
  expect(readdirSync(join(options.out, "stores")).filter((name) => name.endsWith(".db"))).toHaveLength(4);
  expect(reranked.length).toBeGreaterThan(0);
  expect(new Set(reranked).size).toBe(reranked.length);
});

test("a question is put to the model exactly as ask puts it", async () => {
  const llm = new FakeLlm(stock);
  await evaluate(optionsWith({ conversations: 1, questions: 1, memory: { llm } }));
  const [conversation] = (await readDataset(TINY, { questions: 1 })).conversations;
  const memory = await open({ llm });
  await buildConversation(memory, conversation!, PRESETS.ours.build);
  const options = { userId: userOf(conversation!), maxTokens: 1000, now: askedAt(conversation!) };
  await memory.ask(conversation!.questions[0]!.text, options);
  const [evaluated, asked] = callsOf(llm, "answer");
  expect(evaluated!.messages).toEqual(asked!.messages);
});

test("an interrupted run goes on where it stopped, and a finished one costs nothing", async () => {
  const llm = new FakeLlm((request) => (isAbout(request, "answer", "Any orchard?") ? REFUSED : stock(request)));
  const options = optionsWith({ memory: { llm, limits: { concurrency: 1 } } });
  await expect(evaluate(options)).rejects.toBe(REFUSED);
  appendFileSync(join(options.out, "replies.jsonl"), '\n{"key":"cut of');
  expect((await dryRun(options)).stages.map(({ calls }) => calls)).toEqual([0, 3, 6]);

  llm.script = stock;
  llm.calls.length = 0;
  const resumed = await evaluate(options);
  expect(llm.calls.map(({ purpose }) => purpose)).toEqual([...Array(3).fill("answer"), ...Array(6).fill("judge")]);
  expect(resumed.presets[0]!.costs!.answer).toMatchObject({ calls: 7, reused: 4, failed: 0 });
  expect(figures(resumed, "overall").answers).toMatchObject({ questions: 6, accuracy: { mean: 1 / 6 } });

  llm.calls.length = 0;
  expect((await evaluate(options)).presets[0]!.figures).toEqual(resumed.presets[0]!.figures);
  expect((await dryRun(options)).total.calls).toBe(0);
  expect(llm.calls).toEqual([]);
});

test("a change of prompt, judge, embedder or data pays again for what it touches, and no more", async () => {
  const llm = new FakeLlm(stock);
  const { out } = optionsWith();
  const stagesPaid = async ({ memory, ...others }: Parameters<typeof optionsWith>[0] = {}) => {
    llm.calls.length = 0;
    await evaluate(optionsWith({ out, ...others, memory: { llm, ...memory } }));
    return [...new Set(llm.calls.map(({ purpose }) => purpose))];
  };
  const judge = { fingerprint: "another", complete: (request: LlmRequest) => llm.complete(request) };
  expect(await stagesPaid()).toEqual(["extract", "summarize", "answer", "judge"]);
  expect(await stagesPaid({ memory: { prompts: { answer: "Be brief." } } })).toEqual(["answer"]);
  expect(await stagesPaid({ judge })).toEqual(["judge"]);
  expect(await stagesPaid({ memory: { prompts: { factual: "List facts." } } })).toContain("extract");
  expect(await stagesPaid({ memory: { embedder: new FakeEmbedder() } })).toContain("extract");
  await stagesPaid({ data: edited((samples) => (samples[1].conversation.session_1[0].text = "I repaired a kite.")) });
  expect(callsOf(llm, "extract")).toHaveLength(1);
});

test("failed calls stay in the averages, are counted, and alone are tried again", async () => {
  const llm = new FakeLlm((request) => {
    if (isAbout(request, "answer", "Any orchard?")) return DOWN;
    if (isAbout(request, "answer", "How many beehives")) return { text: "3", finishReason: "length" };
    return isAbout(request, "judge", "baklava") ? '{"verdict":"not correct"}' : stock(request);
  });
  const clock = new FakeClock();
  const options = optionsWith({ presets: ["bm25"], memory: { llm, clock } });
  const results = await clock.runUntil(evaluate(options));
  expect(results.failures).toBe(3);
  expect(results.presets[0]!.costs).toMatchObject({ answer: { calls: 7, failed: 2 }, judge: { calls: 4, failed: 1 } });
  expect(figures(results, "overall").answers).toMatchObject({ questions: 6, failed: 3, f1: { mean: 1 / 6 } });
  expect(results.presets[0]!.questions[4]!.reply!.failure).toMatchObject({ stage: "answer", code: DOWN.code });

  llm.script = stock;
  llm.calls.length = 0;
  expect((await evaluate(options)).failures).toBe(0);
  expect([callsOf(llm, "answer").length, callsOf(llm, "judge").length]).toEqual([2, 3]);
});

test("turns that the model fails on while building are counted, and tried again", async () => {
  const llm = new FakeLlm((request) => (isAbout(request, "extract", "tandem") ? "Sorry." : stock(request)));
  const clock = new FakeClock();
  const options = optionsWith({ memory: { llm, clock } });
  expect(await clock.runUntil(evaluate(options))).toMatchObject({ presets: [{ built: { failed: 2 } }], failures: 2 });
  llm.script = stock;
  expect((await clock.runUntil(evaluate(options))).failures).toBe(0);
});

test("a server that stays down stops the run, and does not score 0 on every question", async () => {
  const data = edited(([sample]) => sample.qa.push(...Array(40).fill(sample.qa[0])));
  const clock = new FakeClock();
  const options = optionsWith({ data, presets: ["bm25"], memory: { llm: new FakeLlm(() => DOWN), clock } });
  await expect(clock.runUntil(evaluate(options), 500)).rejects.toBe(DOWN);
  expect(readdirSync(options.out)).toEqual([]);
});

test("calls overlap up to the limit, and start no faster than the rate allows", async () => {
  const clock = new FakeClock();
  const starts: number[] = [];
  const llm = new FakeLlm((request) => {
    starts.push(clock.now());
    return new Promise((resolve) => clock.after(10_000, () => resolve(stock(request))));
  });
  const limits = { concurrency: 3, requestsPerMinute: 60 };
  await clock.runUntil(evaluate(optionsWith({ presets: ["full"], memory: { llm, clock, limits } })), 250);
  expect(starts.slice(0, 4).map((at) => Math.round((at - starts[0]!) / 1000))).toEqual([0, 1, 2, 10]);
});

test("a dry run calls nothing, writes nothing and foretells the calls", async () => {
  const llm = new FakeLlm(stock);
  const options = optionsWith({ memory: { llm } });
  const { total } = await dryRun(options);
  expect([llm.calls, readdirSync(options.out)]).toEqual([[], []]);
  await evaluate(options);
  expect(total.calls).toBe(llm.calls.length);
});

test("an embedder that fails at question time stops the run, since words alone are another preset", async () => {
  const embedder = new FakeEmbedder();
  const options = optionsWith({ memory: { embedder } });
  await evaluate(options);
  embedder.failure = new Error("gone");
  await expect(evaluate(options)).rejects.toThrow(/had to do without/);
});
