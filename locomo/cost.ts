import { countTokens } from "../src/language/tokens.js";
import type { LlmMessage } from "../src/ports/llm.js";

export interface Cost {
  calls: number;
  inputTokens: number;
  outputTokens: number;
}

export const NO_COST: Cost = { calls: 0, inputTokens: 0, outputTokens: 0 };

export function totalCost(costs: readonly Cost[]): Cost {
  return costs.reduce(
    (sum, cost) => ({
      calls: sum.calls + cost.calls,
      inputTokens: sum.inputTokens + cost.inputTokens,
      outputTokens: sum.outputTokens + cost.outputTokens,
    }),
    NO_COST,
  );
}

export function tokensIn(messages: readonly LlmMessage[]): number {
  return messages.reduce((sum, { content }) => sum + countTokens(content), 0);
}
