export const WEIGHTS = {
  words: [0, 0, 0],
  wordsAround: [2, 2, 2],
  rareWordsAround: [1.7, 1.7, 1.7],
  shareAround: [0, 0, 0],
  wordsInSitting: [1, 0.3, 0.3],
  answersMatch: [2, 2, 2],
  meaning: [0, 2, 2],
  meaningAround: [0, 1.4, 1.4],
  meaningInSitting: [0, 1.2, 1.2],
  summary: [0, 0, 0],
  speaker: [2, 2, 2],
  mentioned: [1, 1, 1],
  saidThen: [1.8, 1.8, 1.8],
  saidSoonAfter: [2.3, 2.3, 2.3],
  tellsOfThen: [1, 1, 1],
  givesTime: [1.7, 1.7, 1.7],
  givesName: [1.2, 1.2, 1.2],
  listMeaning: [0, 0, 0],
  listNews: [0, 0, 0],
  length: [0, 0, 0],
  personal: [0.4, 0.4, 0.4],
  names: [0.7, 0.7, 0.7],
  asks: [-0.4, -0.4, -0.4],
  opensSitting: [1.2, 1.2, 1.2],
  news: [0.8, 0.8, 0.8],
  reranker: [0, 0, 2],
  keywords: [4, 4, 4],
  distilled: [1.5, 1.5, 1.5],
  overview: [4, 4, 4],
  current: [1, 1, 1],
  ownMatch: [4, 4, 4],
  source: [1, 1, 1],
} as const;

export type Signal = keyof typeof WEIGHTS;
export type Signals = Partial<Record<Signal, number>>;
export type Weights = Record<Signal, number>;
export type Mode = "words" | "both" | "deep";

function column(at: 0 | 1 | 2): Weights {
  return Object.fromEntries(Object.entries(WEIGHTS).map(([signal, row]) => [signal, row[at]])) as Weights;
}

export const WEIGHTS_BY_MODE: Record<Mode, Weights> = { words: column(0), both: column(1), deep: column(2) };

export function scoreOf(signals: Signals, weights: Weights): number {
  let score = 0;
  for (const signal in signals) score += (signals[signal as Signal] as number) * weights[signal as Signal];
  return score;
}
