import { countTokens } from "../language/tokens.js";
import type { ImportedTurn } from "./to-turns.js";

const COUNTED_IN_FULL = 200_000;
const SAMPLED_SHARE = 0.005;
const SAMPLE_MAX_LENGTH = 2000;

/** Estimates the tokens of much text. It counts the start in full, then one part in 200, evenly spread. */
export class TokenSample {
  #length = 0;
  #wantedLength = 0;
  #sampledLength = 0;
  #sampledTokens = 0;

  /** `share` is how much of these turns counts towards the estimate. */
  add(turns: ImportedTurn[], share: number): void {
    if (share === 0) return;
    for (const { text } of turns) {
      this.#length += text.length;
      this.#wantedLength += text.length * share;
      if (this.#sampledLength > COUNTED_IN_FULL + this.#length * SAMPLED_SHARE) continue;
      const sample = text.slice(0, SAMPLE_MAX_LENGTH);
      this.#sampledLength += sample.length;
      this.#sampledTokens += countTokens(sample);
    }
  }

  get tokens(): number {
    return Math.round((this.#wantedLength * this.#sampledTokens) / (this.#sampledLength || 1));
  }
}
