import { z } from "zod";
import type { MemoryError } from "./domain/memory-error.js";
import { isTimeZone } from "./domain/time.js";
import type { Clock } from "./ports/clock.js";
import type { Embedder } from "./ports/embedder.js";
import type { Llm } from "./ports/llm.js";
import type { Logger, Progress } from "./ports/reporter.js";
import type { Reranker } from "./ports/reranker.js";

/** An object of the caller's own, passed on as it is. */
function implementing<Port>(members: Record<string, "string" | "function">): z.ZodCustom<Port, Port> {
  const fits = (value: unknown): boolean =>
    Object.entries(members).every(([name, type]) => typeof (value as Record<string, unknown> | null)?.[name] === type);
  return z.custom<Port>(fits, `must have ${Object.keys(members).join(" and ")}`);
}

function hook<Argument>(): z.ZodCustom<(argument: Argument) => void, (argument: Argument) => void> {
  return z.custom((value) => typeof value === "function", "must be a function");
}

const text = z.string().min(1, "must not be empty");
const url = z.url({ protocol: /^https?$/, error: "must be an http or https URL" });
const server = { model: text, baseURL: url.optional(), apiKey: z.string().optional() };

export const embedderOption = z.union(
  [
    z.literal(false),
    implementing<Embedder>({ fingerprint: "string", embed: "function" }),
    z.strictObject({ ...server, dimensions: z.int().min(1).optional() }),
  ],
  "must be false, { model } for a server, or your own { fingerprint, dimensions, embed }",
);

export const qdrantOption = z
  .strictObject({
    url: url.refine((value) => !/^[^/]*\/\/[^/]*@/.test(value), "must hold no password: the key goes in apiKey"),
    apiKey: z
      .string()
      .trim()
      .regex(/^[ -~]*$/, "must be printable ASCII")
      .optional(),
    entryCollection: text.default("eventmem_entries"),
    summaryCollection: text.default("eventmem_summaries"),
  })
  .refine(({ entryCollection, summaryCollection }) => entryCollection !== summaryCollection, {
    path: ["summaryCollection"],
    error: "must differ from entryCollection",
  });

export type EmbedderChoice = z.output<typeof embedderOption>;
export type QdrantChoice = z.output<typeof qdrantOption>;

const llmOption = z.union(
  [
    z.literal(false),
    implementing<Llm>({ fingerprint: "string", complete: "function" }),
    z.strictObject({
      ...server,
      temperature: z.number().min(0).optional(),
      contextTokens: z.int().min(1024).optional(),
      extraBody: z.record(z.string(), z.unknown()).optional(),
    }),
  ],
  "must be false, { model } for a server, or your own { fingerprint, complete }",
);

export const memoryOptions = z.strictObject({
  /** A file path, ":memory:", or a postgres:// URL. */
  store: text,
  /** Searches vectors on this server instead of in the process. */
  qdrant: qdrantOption.optional(),
  /** Left out, rules extract and summarise, unless the store was built with an LLM. */
  llm: llmOption.optional(),
  /** Left out, a local model. */
  embedder: embedderOption.optional(),
  /** For `effort: "deep"`. Left out, a local model. */
  reranker: implementing<Reranker>({ rerank: "function" }).optional(),
  /** Where the local models are kept. */
  modelDir: text.optional(),
  extractionMode: z.enum(["event", "flat"]).default("event"),
  separateCalls: z.boolean().default(false),
  prompts: z.strictObject({ factual: text, relational: text, summary: text, answer: text }).partial().optional(),
  /** For times that carry no offset. */
  timeZone: text.refine(isTimeZone, 'must be an IANA name, such as "Europe/Oslo"').default("UTC"),
  /** False leaves background work to another process, to `flush` or to `work`. */
  worker: z.boolean().default(true),
  /** Expires turns and events after `days`. Summaries stay, and entries of at least `minImportance`. */
  retention: z
    .strictObject({ days: z.number().positive(), minImportance: z.number().min(0).max(1).default(0.6) })
    .optional(),
  /** Lets the worker apply the curator's proposals on a schedule. */
  curation: z.strictObject({ everyDays: z.number().positive() }).optional(),
  limits: z
    .strictObject({
      /** Jobs, and calls to a provider, at one time. */
      concurrency: z.int().min(1).default(4),
      requestsPerMinute: z.number().positive().optional(),
      timeoutMs: z.number().positive().default(45_000),
      /** LLM tokens in a UTC day, across the store. */
      dailyTokens: z.number().min(0).optional(),
      /** Memory for the indexes of recently active users. */
      cacheBytes: z
        .number()
        .min(0)
        .default(128 * 1024 * 1024),
    })
    .prefault({}),
  onProgress: hook<Progress>().optional(),
  /** Told of failures in the background, and of those that a call worked around. */
  onError: hook<MemoryError>().optional(),
  logger: implementing<Logger>({ debug: "function", warn: "function" }).optional(),
  clock: implementing<Clock>({ now: "function", after: "function" }).optional(),
});

export type MemoryOptions = z.input<typeof memoryOptions>;
