import { existsSync } from "node:fs";
import { type Memory, openMemory } from "../src/index.js";
import { readAnswer } from "../src/recall/ask.js";
import { KeptReplies } from "./answer/kept-replies.js";
import { type Asked, judgeRequest, questionRequest } from "./answer/requests.js";
import { buildConversation, openBuild, storePath, userOf } from "./build.js";
import { type Cost, NO_COST, tokensIn, totalCost } from "./cost.js";
import { askedAt, type Conversation } from "./data/dataset.js";
import { type Build, PRESETS, type Preset, type PresetName } from "./presets.js";
import { asQuoted, rendered } from "./retrieve/reader.js";
import { PAPER_ENTRIES, PAPER_SUMMARIES } from "./retrieve/readers.js";
import { retrieve } from "./retrieve/retrieve.js";
import { type EvaluationOptions, type Model, openSetup, type Setup } from "./setup.js";
import { ENTRY_TOKENS, SUMMARY_TOKENS, standInLlm } from "./stand-in-llm.js";

export interface Forecast {
  /** What is still to pay. Presets that share a store pay for it once. */
  stages: (Cost & { preset: PresetName; stage: "build" | "answer" | "judge" })[];
  total: Cost;
}

const ANSWER_TOKENS = 10;
const VERDICT_TOKENS = 30;

/** The engine itself builds the conversation, in RAM, with a stand-in for the model. */
async function rehearseBuild({ engine, models }: Setup, conversation: Conversation, build: Build): Promise<Cost> {
  const memory = await openMemory({
    store: ":memory:",
    llm: standInLlm(models.builder?.contextTokens),
    embedder: false,
    worker: false,
    prompts: engine.prompts,
    extractionMode: build.extractionMode,
    separateCalls: build.separateCalls,
  });
  try {
    await buildConversation(memory, conversation, build);
    return (await memory.status()).usage;
  } finally {
    await memory.close();
  }
}

async function isBuilt(memory: Memory, conversation: Conversation, build: Build): Promise<boolean> {
  const userId = userOf(conversation);
  const { turns, pending, failed } = await memory.status({ userId });
  if (turns < conversation.turns.length || pending + failed > 0) return false;
  return !build.summaries || (await memory.summarize({ userId, dryRun: true })).estimate?.windows === 0;
}

async function costToFinish(setup: Setup, conversation: Conversation, build: Build, memory?: Memory): Promise<Cost> {
  const whole = await rehearseBuild(setup, conversation, build);
  const paid = (await memory?.status({ userId: userOf(conversation) }))?.usage ?? NO_COST;
  const calls = Math.max(1, whole.calls - paid.calls);
  const share = (tokens: number): number => Math.round((tokens * calls) / Math.max(1, whole.calls));
  return { calls, inputTokens: share(whole.inputTokens), outputTokens: share(whole.outputTokens) };
}

function filler(tokens: number): string {
  return " word".repeat(tokens);
}

/** Each question with a context as large as its real one can be. */
function withLargestContexts({ dataset, options }: Setup, { reader }: Preset): Asked[] {
  const tokens =
    reader === "paper" ? PAPER_ENTRIES * ENTRY_TOKENS + PAPER_SUMMARIES * SUMMARY_TOKENS : options.maxTokens;
  return dataset.conversations.flatMap((conversation) => {
    const context = reader === "full" ? rendered(conversation.turns.map(asQuoted)).context : filler(tokens);
    return conversation.questions.map((question) => ({ question, context, askedAt: askedAt(conversation) }));
  });
}

function answeringCosts({ prompts, models }: Setup, kept: KeptReplies, questions: Asked[]): [Cost, Cost] {
  const answers: Cost[] = [];
  const verdicts: Cost[] = [];
  for (const asked of questions) {
    const answering = questionRequest(prompts, asked);
    const answer = kept.find(models.answerer as Model, answering);
    if (!answer) answers.push({ calls: 1, inputTokens: tokensIn(answering.messages), outputTokens: ANSWER_TOKENS });
    const judging = judgeRequest(prompts, asked.question, answer ? readAnswer(answer) : filler(ANSWER_TOKENS));
    if (asked.question.category === "adversarial" || kept.find(models.judge as Model, judging)) continue;
    verdicts.push({ calls: 1, inputTokens: tokensIn(judging.messages), outputTokens: VERDICT_TOKENS });
  }
  return [totalCost(answers), totalCost(verdicts)];
}

async function forecastPreset(setup: Setup, name: PresetName, isShared: boolean): Promise<Forecast["stages"]> {
  const preset: Preset = PRESETS[name];
  const { build } = preset;
  const memory = build && existsSync(storePath(setup, build)) ? await openBuild(setup, build) : undefined;
  try {
    const owed: Cost[] = [];
    for (const conversation of setup.dataset.conversations) {
      if (!build || (memory && (await isBuilt(memory, conversation, build)))) continue;
      owed.push(setup.models.builder && !isShared ? await costToFinish(setup, conversation, build, memory) : NO_COST);
    }
    const kept = new KeptReplies(setup.options.out);
    // Only the real contexts tell which replies are kept, and with a remote embedder getting them is not free.
    const mayRetrieve = owed.length === 0 && !kept.isEmpty && !setup.engine.embedder;
    const questions = mayRetrieve ? await retrieve(setup, preset, memory) : withLargestContexts(setup, preset);
    const [answer, judge] = answeringCosts(setup, kept, questions);
    return [
      { preset: name, stage: "build", ...totalCost(owed) },
      { preset: name, stage: "answer", ...answer },
      { preset: name, stage: "judge", ...judge },
    ];
  } finally {
    await memory?.close();
  }
}

/** The LLM calls and tokens that `evaluate` would spend. It calls no server. */
export async function dryRun(options: EvaluationOptions): Promise<Forecast> {
  const setup = await openSetup(options);
  try {
    const stages: Forecast["stages"] = [];
    const builds = new Set<Build | undefined>();
    for (const name of setup.models.answerer ? options.presets : []) {
      const { build }: Preset = PRESETS[name];
      stages.push(...(await forecastPreset(setup, name, builds.has(build))));
      builds.add(build);
    }
    return { stages, total: totalCost(stages) };
  } finally {
    await setup.close();
  }
}
