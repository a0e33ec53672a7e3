import type { MemoryErrorCode } from "../../src/index.js";
import { readAnswer } from "../../src/recall/ask.js";
import { type Cost, totalCost } from "../cost.js";
import type { Question } from "../data/dataset.js";
import { inParallel } from "../in-parallel.js";
import { bleu1, f1 } from "../score/answers.js";
import type { Model, Setup } from "../setup.js";
import { KeptReplies } from "./kept-replies.js";
import { type Outcome, PaidModel } from "./paid-model.js";
import { type Asked, judgeRequest, questionRequest, readVerdict } from "./requests.js";

export interface Answer {
  text?: string;
  /** For an adversarial question, 1 if the answer says that the information is not there. */
  f1: number;
  /** This and `correct` are left out for an adversarial question, which has no gold answer to compare with. */
  bleu1?: number;
  correct?: boolean;
  failure?: { stage: "answer" | "judge"; code: MemoryErrorCode; message: string };
}

export interface StageCost extends Cost {
  /** Calls whose replies were kept from before. Their tokens are included. */
  reused: number;
  failed: number;
}

export interface Answered {
  /** In the order of the questions. */
  answers: Answer[];
  costs: { answer: StageCost; judge: StageCost };
}

const STATUS_LINES = 20;

function stageCost(outcomes: Outcome<unknown>[]): StageCost {
  return {
    ...totalCost(outcomes.map(({ cost }) => cost)),
    reused: outcomes.filter(({ reused }) => reused).length,
    failed: outcomes.filter(({ error }) => error).length,
  };
}

function scored(question: Question, answered: Outcome<string>, judged?: Outcome<boolean>): Answer {
  const text = answered.value;
  const error = answered.error ?? judged?.error;
  return {
    text,
    f1: f1(text ?? "", question),
    ...(question.category !== "adversarial" && {
      bleu1: bleu1(text ?? "", question.answer),
      correct: judged?.value ?? false,
    }),
    failure: error && { stage: answered.error ? "answer" : "judge", code: error.code, message: error.message },
  };
}

function runStage<From, To>(
  { options, concurrency }: Setup,
  label: string,
  work: From[],
  call: (one: From) => Promise<To>,
): Promise<To[]> {
  const every = Math.ceil(work.length / STATUS_LINES);
  let started = 0;
  return inParallel(work, concurrency, (one) => {
    if (started++ % every === 0) options.onStatus(`${label}: ${started} of ${work.length}`);
    return call(one);
  });
}

/** Answers every question from its context, then judges the answers. */
export async function answerAndJudge(setup: Setup, questions: Asked[]): Promise<Answered> {
  const { prompts, models } = setup;
  const kept = new KeptReplies(setup.options.out);
  const answerer = new PaidModel(models.answerer as Model, setup, kept);
  const judge = new PaidModel(models.judge as Model, setup, kept);
  const attempts = await runStage(setup, "Answering", questions, async (asked) => ({
    question: asked.question,
    answered: await answerer.ask(questionRequest(prompts, asked), readAnswer),
  }));
  const verdicts = await runStage(setup, "Judging", attempts, async ({ question, answered: { value } }) =>
    value === undefined || question.category === "adversarial"
      ? undefined
      : judge.ask(judgeRequest(prompts, question, value), readVerdict),
  );
  return {
    answers: attempts.map(({ question, answered }, i) => scored(question, answered, verdicts[i])),
    costs: {
      answer: stageCost(attempts.map(({ answered }) => answered)),
      judge: stageCost(verdicts.filter((verdict) => verdict !== undefined)),
    },
  };
}
