import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "../../src/domain/hash.js";
import type { LlmRequest } from "../../src/ports/llm.js";
import type { Cost } from "../cost.js";
import { type Model, modelIdentity } from "../setup.js";

export interface KeptReply {
  text: string;
  cost: Cost;
}

function readLine(line: string): [string, KeptReply][] {
  try {
    const { key, text, cost } = JSON.parse(line);
    return [[key, { text, cost }]];
  } catch {
    // A run that was killed may leave half a line. That call is made again.
    return [];
  }
}

/** The request holds the prompt, the context and the question, so a change to any of them is a new call. */
function keyOf(model: Model, { purpose, messages }: LlmRequest): string {
  return hashOf(modelIdentity(model), purpose, messages);
}

/** The replies that have been paid for, in a file that only grows. */
export class KeptReplies {
  readonly #path: string;
  readonly #replies: Map<string, KeptReply>;

  constructor(private readonly folder: string) {
    this.#path = join(folder, "replies.jsonl");
    const lines = existsSync(this.#path) ? readFileSync(this.#path, "utf8").split("\n") : [];
    this.#replies = new Map(lines.flatMap(readLine));
  }

  get isEmpty(): boolean {
    return this.#replies.size === 0;
  }

  find(model: Model, request: LlmRequest): KeptReply | undefined {
    return this.#replies.get(keyOf(model, request));
  }

  keep(model: Model, request: LlmRequest, reply: KeptReply): void {
    const key = keyOf(model, request);
    this.#replies.set(key, reply);
    mkdirSync(this.folder, { recursive: true });
    // The line break comes first, to part this line from one that was cut off.
    appendFileSync(this.#path, `\n${JSON.stringify({ key, ...reply })}`);
  }
}
