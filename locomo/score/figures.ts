import type { Answer } from "../answer/answer.js";
import { CATEGORIES, type Category, type Question } from "../data/dataset.js";
import type { Retrieval } from "../retrieve/retrieve.js";
import type { ContextScore } from "./evidence.js";
import { type Estimate, estimate, mean } from "./statistics.js";

export interface QuestionResult
  extends Question,
    Pick<Retrieval, "conversationId" | "shown" | "latencyMs" | "scores" | "topTurns"> {
  reply?: Answer;
}

export interface AtBudget {
  budget: number | null;
  meanTokens: number;
  recall: Estimate;
  /** The share of gold turns that an entry in the context was extracted from. */
  extracted: Estimate;
}

export interface Figures {
  /** "overall" is every category but the adversarial one. */
  group: Category | "overall";
  /** Over the questions that have gold turns. */
  evidence?: { questions: number; recallAt10?: Estimate; budgets: AtBudget[] };
  /** Over every question. A failed call scores 0. */
  answers?: { questions: number; f1: Estimate; bleu1?: Estimate; accuracy?: Estimate; failed: number };
}

const GROUPS = [...CATEGORIES.filter((category) => category !== "adversarial"), "overall", "adversarial"] as const;

function evidenceFigures(all: QuestionResult[]): Figures["evidence"] {
  const results = all.filter(({ evidence }) => evidence.length > 0);
  const [first] = results;
  if (!first) return undefined;
  const share = (turnsOf: (result: QuestionResult) => string[]): Estimate =>
    estimate(
      results.map((result) => mean(result.evidence.map((id) => Number(turnsOf(result).includes(id))))),
    ) as Estimate;
  const budgets = first.scores.map(({ budget }, i): AtBudget => {
    const scoreOf = ({ scores }: QuestionResult): ContextScore => scores[i] as ContextScore;
    return {
      budget,
      meanTokens: mean(results.map((result) => scoreOf(result).tokens)),
      recall: share((result) => scoreOf(result).found),
      extracted: share((result) => scoreOf(result).extracted),
    };
  });
  return { questions: results.length, recallAt10: first.topTurns && share(({ topTurns = [] }) => topTurns), budgets };
}

function answerFigures(results: QuestionResult[]): Figures["answers"] {
  const replies = results.flatMap(({ reply }) => reply ?? []);
  const f1 = estimate(replies.map((reply) => reply.f1));
  return (
    f1 && {
      questions: replies.length,
      f1,
      bleu1: estimate(replies.flatMap(({ bleu1 }) => bleu1 ?? [])),
      accuracy: estimate(replies.flatMap(({ correct }) => (correct === undefined ? [] : Number(correct)))),
      failed: replies.filter(({ failure }) => failure).length,
    }
  );
}

export function figuresOf(results: QuestionResult[]): Figures[] {
  return GROUPS.flatMap((group) => {
    const own = results.filter(({ category }) =>
      group === "overall" ? category !== "adversarial" : category === group,
    );
    return own.length === 0 ? [] : { group, evidence: evidenceFigures(own), answers: answerFigures(own) };
  });
}
