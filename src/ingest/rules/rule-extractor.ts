import type { Extractor } from "../../ports/extractor.js";
import { abstractionOf, importanceOf } from "./scores.js";

export function ruleExtractor(_mode: "event" | "flat"): Extractor {
  return {
    madeBy: "rules",
    sees: "event",
    batchTokens: 20_000,
    extract: async ({ events }) => ({
      dropped: 0,
      entries: events.flat().map((turn) => ({
        kind: "fact",
        text: `${turn.speaker} said: "${turn.text.slice(0, 300)}"`,
        turns: [turn],
        subject: turn.speaker,
        occurredAt: turn.dates?.[0],
        abstraction: abstractionOf(turn.text),
        importance: importanceOf(turn.text),
      })),
    }),
  };
}
