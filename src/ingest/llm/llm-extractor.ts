import { hashOf } from "../../domain/hash.js";
import type { Entry } from "../../domain/records.js";
import type { Engine } from "../../engine/engine.js";
import type { Extraction, ExtractionRequest, Extractor } from "../../ports/extractor.js";
import type { Llm } from "../../ports/llm.js";
import { readEntries } from "./read-entries.js";
import { renderTurns } from "./render-turns.js";

/** Large enough to spread the cost of the instructions, small enough to answer well within the timeout. */
export const BATCH_TOKENS = 1200;
/** The model reads this much of one turn. The whole turn is still stored and searched. */
export const MAX_TURN_TOKENS = 4000;

interface Pass {
  instructions: string;
  defaultKind: Entry["kind"];
}

/** The calls that each batch gets. */
export function extractionPasses({ prompts, settings }: Engine): Pass[] {
  const pass = (defaultKind: Entry["kind"], ...names: string[]): Pass => ({
    defaultKind,
    instructions: [...names, "entry-format"].map((name) => prompts.get(name)).join("\n\n"),
  });
  if (settings.extractionMode === "flat") return [pass("fact", "factual")];
  if (settings.separateCalls) return [pass("fact", "factual"), pass("relation", "relational")];
  return [pass("fact", "factual", "relational")];
}

export function llmExtractor(engine: Engine, llm: Llm): Extractor {
  const passes = extractionPasses(engine);
  // The instructions and the reply share the window, and a reply can be twice as long as its dialogue.
  const room = Math.floor((llm.contextTokens ?? Number.POSITIVE_INFINITY) / 5);
  return {
    madeBy: `${llm.fingerprint} ${hashOf(passes).slice(0, 8)}`,
    batchTokens: Math.min(BATCH_TOKENS, room),
    sees: "batch",
    async extract(request: ExtractionRequest): Promise<Extraction> {
      const content = renderTurns(request, Math.min(MAX_TURN_TOKENS, room));
      const extraction: Extraction = { entries: [], dropped: 0 };
      for (const { instructions, defaultKind } of passes) {
        const reply = await llm.complete({
          purpose: "extract",
          messages: [
            { role: "system", content: instructions },
            { role: "user", content },
          ],
          signal: request.signal,
        });
        const { entries, dropped } = readEntries(reply, request, defaultKind);
        extraction.entries.push(
          ...entries.filter(({ kind }) => kind === "fact" || engine.settings.extractionMode === "event"),
        );
        extraction.dropped += dropped;
      }
      return extraction;
    },
  };
}
