import { z } from "zod";
import { hashOf } from "../domain/hash.js";
import { byTime, type Entry } from "../domain/records.js";
import { localDate, momentSaid } from "../domain/time.js";
import { readJsonReply, unusableReply } from "../language/json-reply.js";
import { countTokens } from "../language/tokens.js";
import type { Llm, LlmMessage } from "../ports/llm.js";
import { type Draft, hiddenBy, mayBeHidden } from "./draft.js";

const BATCH_ENTRIES = 40;
const BATCH_TOKENS = 3000;
/** An entry's number and date. */
const LINE_TOKENS = 16;
const TEXT_MAX_CHARS = 2000;
const REASON_MAX_CHARS = 300;

const proposed = z.object({
  action: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(["merge", "abstract", "retire"])),
  entries: z.array(z.coerce.number().int()).min(1),
  text: z.string().trim().max(TEXT_MAX_CHARS).nullish(),
  reason: z.string().trim().optional().catch(undefined),
});

function lineOf(entry: Entry, index: number): string {
  const said = momentSaid(entry);
  const notes = [said ? `said ${localDate(said)}` : "undated", ...(mayBeHidden(entry) ? [] : ["fixed"])];
  return `[${index + 1}] (${notes.join(", ")}) ${JSON.stringify(entry.text)}`;
}

/** Has a model review entries, a batch to a call. */
export class LlmCurator {
  readonly #madeBy: string;

  constructor(
    private readonly llm: Llm,
    private readonly instructions: string,
  ) {
    this.#madeBy = `${llm.fingerprint} ${hashOf(instructions).slice(0, 8)}`;
  }

  /** Each in time order. An entry too long for a batch is not reviewed, nor is one that would be alone. */
  batches(entries: readonly Entry[]): Entry[][] {
    const room = Math.min(BATCH_TOKENS, (this.llm.contextTokens ?? Number.POSITIVE_INFINITY) / 3);
    const batches: Entry[][] = [];
    let left = 0;
    for (const entry of entries.filter(({ tokens }) => tokens + LINE_TOKENS <= room)) {
      if (entry.tokens + LINE_TOKENS > left || batches.at(-1)?.length === BATCH_ENTRIES) {
        batches.push([]);
        left = room;
      }
      batches.at(-1)?.push(entry);
      left -= entry.tokens + LINE_TOKENS;
    }
    return batches.filter((batch) => batch.length > 1).map((batch) => batch.sort(byTime));
  }

  inputTokens(batch: readonly Entry[]): number {
    return this.#messages(batch).reduce((sum, { content }) => sum + countTokens(content), 0);
  }

  /** `dropped` counts the proposals that were malformed, or named an entry that they may not. */
  async review(batch: readonly Entry[], signal: AbortSignal): Promise<{ drafts: Draft[]; dropped: number }> {
    const reply = await this.llm.complete({ purpose: "curate", messages: this.#messages(batch), signal });
    const proposals = readJsonReply(reply, "proposals");
    if (!Array.isArray(proposals)) throw unusableReply('had no list under "proposals"');
    const drafts = proposals.flatMap((proposal) => this.#read(proposal, batch) ?? []);
    return { drafts, dropped: proposals.length - drafts.length };
  }

  #messages(batch: readonly Entry[]): LlmMessage[] {
    return [
      { role: "system", content: this.instructions },
      { role: "user", content: batch.map(lineOf).join("\n") },
    ];
  }

  #read(proposal: unknown, batch: readonly Entry[]): Draft | undefined {
    const { data } = proposed.safeParse(proposal);
    if (!data || data.entries.some((number) => batch[number - 1] === undefined)) return undefined;
    const entries = batch.filter((_, index) => data.entries.includes(index + 1));
    const text = data.action === "retire" ? undefined : (data.text ?? "");
    if (text !== undefined && (entries.length < 2 || !/[\p{L}\p{N}]/u.test(text))) return undefined;
    if (data.action === "abstract" && batch.some((entry) => entry.text === text)) return undefined;
    const seen = batch.filter((entry) => !entries.includes(entry));
    const reason = data.reason?.slice(0, REASON_MAX_CHARS);
    const draft = { action: data.action, entries, text, reason, madeBy: this.#madeBy, seen };
    return hiddenBy(draft).every(mayBeHidden) ? draft : undefined;
  }
}
