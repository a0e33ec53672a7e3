import { countTokens as countO200k } from "gpt-tokenizer/encoding/o200k_base";

/** Without this, the tokenizer throws on text such as "<|endoftext|>". */
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

/** Text in o200k tokens. */
export function countTokens(text: string): number {
  return countO200k(text, AS_PLAIN_TEXT);
}

/** The start of a text, cut to about `maxTokens` and never over, ending in "…" when something was cut. */
export function clipToTokens(text: string, maxTokens: number): string {
  let kept = text.slice(0, maxTokens * 12);
  let tokens = countTokens(kept);
  if (kept === text && tokens <= maxTokens) return text;
  while (kept !== "" && tokens >= maxTokens) {
    kept = kept.slice(0, Math.floor((kept.length * (maxTokens - 1) * 0.98) / tokens));
    tokens = countTokens(kept);
  }
  return `${kept.replace(/\p{Surrogate}$/u, "")}…`;
}
