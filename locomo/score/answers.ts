import { stemmer } from "stemmer";
import type { Question } from "../data/dataset.js";
import { mean } from "./statistics.js";

const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/g;
const DROPPED_WORDS = /(?<![\p{L}\p{N}])(?:a|an|the|and)(?![\p{L}\p{N}])/gu;
/** After the Penn Treebank: punctuation and endings such as "'s" stand apart, "well-known" and "1,000" stay whole. */
const TREEBANK_TOKEN =
  /n't\b|'(?:s|m|d|ll|re|ve)\b|[\p{L}]+(?=n't\b)|[\p{L}\p{N}]+(?:(?:[-./]|(?<=\d)[,:](?=\d))[\p{L}\p{N}]+)*|\.{3}|\S/gu;
/** LoCoMo's own scorer knows two phrases, which its prompt dictates. Our prompt leaves the wording open. */
const NOT_THERE = [
  /\bno (?:such |relevant )?(?:information|mention|record)\b/i,
  /(?:\bnot|\bnever|n['’]t) (?:mentioned|stated|specified|recorded)\b/i,
  /\binformation\b.*(?:\bnot|n['’]t) (?:there|available|present|provided|in the)\b/i,
  /\b(?:memory|conversations?)\b.*(?:\bnot|n['’]t) (?:say|mention|hold|contain|state|specify)\b/i,
  /^not there\b/i,
];

/** The size of the intersection of two multisets. */
function overlap(some: string[], others: string[]): number {
  const unmatched = [...others];
  for (const token of some) if (unmatched.includes(token)) unmatched.splice(unmatched.indexOf(token), 1);
  return others.length - unmatched.length;
}

function stems(text: string): string[] {
  const words = text.toLowerCase().replace(ASCII_PUNCTUATION, "").replace(DROPPED_WORDS, " ").match(/\S+/g) ?? [];
  return words.map((word) => stemmer(word));
}

function tokenF1(answer: string, gold: string): number {
  const [given, wanted] = [stems(answer), stems(gold)];
  const shared = overlap(given, wanted);
  return shared === 0 ? 0 : (2 * shared) / (given.length + wanted.length);
}

/** As LoCoMo defines it for each category. */
export function f1(answer: string, { category, answer: gold }: Pick<Question, "category" | "answer">): number {
  if (category === "adversarial") return Number(NOT_THERE.some((wording) => wording.test(answer)));
  if (category === "open-domain") return tokenF1(answer, gold.split(";")[0] as string);
  if (category !== "multi-hop") return tokenF1(answer, gold);
  return mean(gold.split(",").map((wanted) => Math.max(...answer.split(",").map((part) => tokenF1(part, wanted)))));
}

/** Clipped unigram precision, times the penalty for an answer that is shorter than the gold one. */
export function bleu1(answer: string, gold: string): number {
  const given = answer.toLowerCase().match(TREEBANK_TOKEN) ?? [];
  const wanted = gold.toLowerCase().match(TREEBANK_TOKEN) ?? [];
  if (given.length === 0) return 0;
  return (overlap(given, wanted) / given.length) * Math.min(1, Math.exp(1 - wanted.length / given.length));
}
