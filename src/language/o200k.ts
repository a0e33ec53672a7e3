import { O200K_TOKEN_SPLIT_REGEX } from "gpt-tokenizer/encodingParams/constants";
import { readShipped } from "../domain/package-file.js";
import { NO_RANK, Vocabulary } from "./vocabulary.js";
import { wordMemo } from "./word-memo.js";

/** The time for a word grows with the square of its length, so a longer one is counted in parts. */
const WORD_CHARS = 256;
const WORD_PART = new RegExp(`.{1,${WORD_CHARS}}`, "gsu");

let vocabulary: Vocabulary | undefined;

/** Byte pair encoding: of neighbouring parts that make a token, the pair of lowest rank is joined, until none do. */
const tokensInWord = wordMemo((word): number => {
  vocabulary ??= new Vocabulary(readShipped("dist/o200k.bin"));
  const known = vocabulary;
  const bytes = Buffer.from(word);
  if (known.rankOf(bytes, 0, bytes.length) !== NO_RANK) return 1;
  const starts = [...bytes.keys(), bytes.length];
  const rankOfPair = (part: number): number =>
    part + 2 < starts.length ? known.rankOf(bytes, starts[part] as number, starts[part + 2] as number) : NO_RANK;
  const ranks = Array.from(bytes, (_, part) => rankOfPair(part));
  for (;;) {
    let best = 0;
    for (let part = 1; part < ranks.length; part++) if ((ranks[part] as number) < (ranks[best] as number)) best = part;
    if (ranks[best] === NO_RANK) return ranks.length;
    starts.splice(best + 1, 1);
    ranks.splice(best + 1, 1);
    ranks[best] = rankOfPair(best);
    if (best > 0) ranks[best - 1] = rankOfPair(best - 1);
  }
});

/** Such a word is often one character over and over, so its parts repeat. */
function tokensInLongWord(word: string): number {
  let [tokens, previous, ofPrevious] = [0, "", 0];
  for (const [part] of word.matchAll(WORD_PART)) {
    if (part !== previous) [previous, ofPrevious] = [part, tokensInWord(part)];
    tokens += ofPrevious;
  }
  return tokens;
}

/** Text such as "<|endoftext|>" counts as the plain text that it is. */
export function countO200k(text: string): number {
  let tokens = 0;
  for (const word of text.match(O200K_TOKEN_SPLIT_REGEX) ?? []) {
    if (word.length <= WORD_CHARS) tokens += tokensInWord(word);
    else tokens += tokensInLongWord(word);
  }
  return tokens;
}
