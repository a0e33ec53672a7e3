const WORDS_MAX = 50_000;
/** A longer one is rare, and as a slice it would keep its whole text in memory. */
const CHARS_MAX = 12;

/** The same function, remembering its results for a bounded number of short words. */
export function wordMemo<Result>(compute: (word: string) => Result): (word: string) => Result {
  const known = new Map<string, Result>();
  return (word) => {
    if (word.length > CHARS_MAX) return compute(word);
    let result = known.get(word);
    if (result === undefined) {
      if (known.size >= WORDS_MAX) known.clear();
      result = compute(word);
      known.set(word, result);
    }
    return result;
  };
}
