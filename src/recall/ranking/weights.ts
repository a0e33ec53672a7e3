/**
 * Log odds that a turn is evidence, for each unit of a signal: by words alone, with vectors, and with the reranker.
 * experiments/recall/fit.ts prints this table. docs/recall.md says what each signal is.
 */
export const FITTED = {
  wordsAround: [1.3, 0.13, 0.5],
  rareWordsAround: [1.98, 1.29, 1],
  wordsInSitting: [1.4, 0.78, 0.55],
  answersMatch: [2.75, 2.19, 1.7],
  meaning: [0, 2.53, 2],
  meaningAround: [0, 1.31, 1],
  meaningInSitting: [0, 1.92, 2],
  speaker: [2.14, 2.16, 2],
  onTheDate: [2.35, 1.79, 1.7],
  soonAfterTheDate: [2.4, 2.64, 2.3],
  givesTime: [1.73, 1.25, 1.5],
  givesName: [1.99, 1.93, 2],
  length: [0.38, 0.73, 0],
  personal: [0.34, 0.09, 0.1],
  names: [0.73, 0.45, 0.45],
  asks: [-0.41, -0.46, -0.45],
  opensSitting: [0.96, 0.88, 0.9],
  news: [0.78, 0.69, 0.7],
  reranker: [0, 0, 2],
} as const;

/** Set by judgement, for cases that the fitting data lacks or leaves open. */
const CHOSEN = {
  words: 1,
  keywords: 4,
  mentioned: 1.5,
  summary: 0.5,
  overview: 4,
  distilled: 1.5,
  ownMatch: 4,
  // These two are already in units of score.
  current: 1,
  source: 1,
};

export type Signal = keyof typeof FITTED | keyof typeof CHOSEN;
export type Signals = Partial<Record<Signal, number>>;
export type Weights = Record<Signal, number>;
export type Mode = "words" | "both" | "deep";

function column(at: 0 | 1 | 2): Weights {
  const fitted = Object.entries(FITTED).map(([signal, row]) => [signal, row[at]]);
  return { ...Object.fromEntries(fitted), ...CHOSEN };
}

export const WEIGHTS_BY_MODE: Record<Mode, Weights> = { words: column(0), both: column(1), deep: column(2) };

export function scoreOf(signals: Signals, weights: Weights): number {
  let score = 0;
  for (const signal in signals) score += (signals[signal as Signal] as number) * weights[signal as Signal];
  return score;
}
