import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { hashOf } from "../src/domain/hash.js";
import { hasCode } from "../src/domain/memory-error.js";
import { type Memory, openMemory } from "../src/index.js";
import { type Cost, totalCost } from "./cost.js";
import type { Conversation } from "./data/dataset.js";
import { engineVersion } from "./engine-version.js";
import { inParallel } from "./in-parallel.js";
import type { Build } from "./presets.js";
import { rerankingOnce } from "./retrieve/reranking-once.js";
import { modelIdentity, type Setup } from "./setup.js";

export interface BuiltMemory {
  events: number;
  entries: number;
  summaries: number;
  /** Turns and windows that the model failed on. */
  failed: number;
  /** Of all the runs that went into the store. */
  cost: Cost;
}

const BUILD_PROMPTS = ["factual", "relational", "entry-format", "summary", "summary-format"];
const TURNS_PER_CALL = 5000;

/** The name holds all that shapes a store, so one that exists is never out of date. */
export function storePath({ options, models: { builder }, embedder, prompts }: Setup, build: Build): string {
  const extractor = builder && [modelIdentity(builder), BUILD_PROMPTS.map((name) => prompts.get(name))];
  return join(options.out, "stores", `${hashOf(engineVersion(), build, extractor, embedder?.fingerprint)}.db`);
}

/** Each conversation is a user of its own, and an edited one is a new user. */
export function userOf({ id, turns }: Conversation): string {
  return `${id}@${hashOf(turns).slice(0, 12)}`;
}

export function openBuild(setup: Setup, build: Build): Promise<Memory> {
  const store = storePath(setup, build);
  mkdirSync(dirname(store), { recursive: true });
  return openMemory({
    ...setup.engine,
    store,
    llm: setup.models.builder ?? false,
    reranker: rerankingOnce(setup.reranker),
    extractionMode: build.extractionMode,
    separateCalls: build.separateCalls,
  });
}

/** Work that was set aside is counted in the results, and does not stop the run. */
function unlessSetAside(error: unknown): void {
  if (!hasCode(error, "WORK_FAILED")) throw error;
}

/** Does whatever the store still lacks of this conversation. */
export async function buildConversation(memory: Memory, conversation: Conversation, build: Build): Promise<void> {
  const userId = userOf(conversation);
  const messages = conversation.turns.map(({ id, speaker, text, at }) => ({ id, speaker, content: text, at }));
  for (let start = 0; start < messages.length; start += TURNS_PER_CALL) {
    await memory.add(messages.slice(start, start + TURNS_PER_CALL), { userId });
  }
  await memory.retry({ userId });
  await memory.flush({ userId }).catch(unlessSetAside);
  if (!build.summaries) return;
  await memory.summarize({ userId, retrievalScope: build.summaries }).catch(unlessSetAside);
  // summarize goes on past an embedder that is down, and flush does not.
  await memory.flush({ userId }).catch(unlessSetAside);
}

export async function buildMemory(setup: Setup, memory: Memory, build: Build): Promise<BuiltMemory> {
  // The rules and the local embedder are bound by the processor, so only a model gains from several at once.
  const atOnce = setup.models.builder ? setup.concurrency : 1;
  const statuses = await inParallel(setup.dataset.conversations, atOnce, async (conversation) => {
    setup.options.onStatus(`Building memory: ${conversation.id}, ${conversation.turns.length} turns`);
    await buildConversation(memory, conversation, build);
    return memory.status({ userId: userOf(conversation) });
  });
  const total = (count: "events" | "entries" | "summaries" | "failed"): number =>
    statuses.reduce((sum, status) => sum + status[count], 0);
  return {
    events: total("events"),
    entries: total("entries"),
    summaries: total("summaries"),
    failed: total("failed"),
    cost: totalCost(statuses.map(({ usage }) => usage)),
  };
}
