import type { Synthesizer } from "../ports/synthesizer.js";

export const ruleSynthesizer: Synthesizer = {
  madeBy: "rules",
  synthesize: async ({ window }) => ({
    text: window
      .flatMap(({ entries }) => entries.map((entry) => entry.text))
      .slice(0, 6)
      .join(" "),
    seeds: [],
  }),
};
