import { describe, expect, test } from "@jest/globals";
import type { Category } from "../../locomo/data/dataset.js";
import { bm25Ranker } from "../../locomo/retrieve/plain-rankers.js";
import { asQuoted, type Quoted } from "../../locomo/retrieve/reader.js";
import { bleu1, f1 } from "../../locomo/score/answers.js";
import { scoreContext } from "../../locomo/score/evidence.js";
import { estimate } from "../../locomo/score/statistics.js";

// The same values come out of NLTK 3.10's Porter stemmer, word tokenizer and sentence_bleu.
test.each<[string, string, Category, number, number]>([
  ["She adopted two greyhounds.", "A greyhound", "single-hop", 2 / 5, 0],
  ["9 March, 2024", "March 9, 2024", "temporal", 1, 1],
  ["pottery and sailing, chess", "chess, rowing, pottery", "multi-hop", (1 + 0 + 2 / 3) / 3, 3 / 5],
  ["Likely yes", "Likely yes; she swims daily", "open-domain", 1, Math.exp(1 - 6 / 2)],
  ["tea tea tea", "tea", "single-hop", 1 / 2, 1 / 3],
  ["Ana's well-known café", "the café isn't Ana's", "single-hop", 2 / 3, (3 / 4) * Math.exp(1 - 6 / 4)],
  ["1,000 euros", "1000 euros", "single-hop", 1, 1 / 2],
  ["Whitby", "in Whitby harbour", "single-hop", 1 / 2, Math.exp(1 - 3)],
  ["", "Whitby", "single-hop", 0, 0],
])("F1 and BLEU-1 of %j against %j", (answer, gold, category, expectedF1, expectedBleu) => {
  expect(f1(answer, { category, answer: gold })).toBeCloseTo(expectedF1, 10);
  expect(bleu1(answer, gold)).toBeCloseTo(expectedBleu, 10);
});

test.each([
  ["The information is not there.", 1],
  ["No information available", 1],
  ["That isn't mentioned.", 1],
  ["The memory does not say.", 1],
  ["Biscuit", 0],
  ["He was not there that day.", 0],
  ["", 0],
])("an adversarial question answered with %j scores %i", (answer, score) => {
  expect(f1(answer, { category: "adversarial", answer: "" })).toBe(score);
});

describe("a gold turn", () => {
  const turn = { id: "D1:1", speaker: "Ottla", text: "I adopted a greyhound. She is grey.", at: "2024-03-09" };
  const cited = (kind: Quoted["kind"]) => [{ ...asQuoted(turn), kind }];
  const whole = `Ottla: ${turn.text}`;

  test.each<[string, string, Quoted[], number, string[], string[]]>([
    ["counts when cited and whole", whole, cited("turn"), 100, ["D1:1"], []],
    ["does not count in part", "Ottla: I adopted a greyhound. …", cited("turn"), 100, [], []],
    ["does not count uncited", whole, [], 100, [], []],
    ["does not count by a summary's citation", whole, cited("summary"), 100, [], []],
    ["does not count by an event's citation", whole, cited("event"), 100, [], []],
    ["is reported apart when only an entry stands for it", "(fact) Ottla has a dog.", cited("fact"), 100, [], ["D1:1"]],
    ["does not count in a context that is over its budget", whole, cited("turn"), 5, [], []],
  ])("%s", (_, context, items, budget, found, extracted) => {
    expect(scoreContext({ context, items }, [turn], budget)).toMatchObject({ found, extracted });
  });
});

test("the bootstrap interval of a share is near the normal one, and the same each time", () => {
  const values = Array.from({ length: 400 }, (_, i) => Number(i % 5 > 0));
  const { mean, low, high } = estimate(values)!;
  expect(mean).toBe(0.8);
  expect(low).toBeCloseTo(0.8 - 1.96 * 0.02, 2);
  expect(high).toBeCloseTo(0.8 + 1.96 * 0.02, 2);
  expect(estimate(values)).toEqual({ mean, low, high });
});

test("plain BM25 favours rare terms and short texts, and leaves out what does not match", async () => {
  const rank = bm25Ranker(["boat harbour rope sail mast", "boat", "quince", "ferry", "boats rope"]);
  expect(await rank("a boat with quinces")).toEqual([2, 1, 4, 0]);
});
