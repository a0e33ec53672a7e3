/** One question: a row of signals for each candidate, and which rows are its evidence. */
export interface Example {
  rows: Float64Array[];
  /** What each row scores by the signals that are not being fitted. */
  offsets: number[];
  evidence: number[];
  /** How much it counts. */
  share: number;
}

const RIDGE = 1;
const ROUNDS_MAX = 25;
/** Rows less likely than this hardly bend the loss, and are left out of its curvature. */
const NEGLIGIBLE = 2e-3;

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

function addScaled(to: Float64Array, from: Float64Array, scale: number): void {
  for (let i = 0; i < to.length; i++) to[i] += from[i] * scale;
}

/** Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting. */
function solve(matrix: Float64Array[], vector: Float64Array): Float64Array {
  const rows = matrix.map((row, i) => Float64Array.of(...row, vector[i]));
  for (const [i, pivot] of rows.entries()) {
    for (const row of rows) if (row !== pivot) addScaled(row, pivot, -row[i] / pivot[i]);
  }
  return Float64Array.from(rows, (row, i) => row[vector.length] / row[i]);
}

function measure(examples: Example[], weights: Float64Array) {
  let loss = (RIDGE * dot(weights, weights)) / 2;
  const gradient = weights.map((weight) => RIDGE * weight);
  const curvature = Array.from(weights, (_, i) => weights.map((_, j) => (i === j ? RIDGE : 0)));
  const apart = new Float64Array(weights.length);
  for (const { rows, offsets, evidence, share } of examples) {
    const scores = rows.map((row, at) => offsets[at] + dot(row, weights));
    const top = Math.max(...scores);
    const total = scores.reduce((sum, score) => sum + Math.exp(score - top), 0);
    const chances = scores.map((score) => Math.exp(score - top) / total);
    const mean = new Float64Array(weights.length);
    for (const [at, row] of rows.entries()) addScaled(mean, row, chances[at]);
    addScaled(gradient, mean, share);
    for (const at of evidence) {
      loss += (share * (top + Math.log(total) - scores[at])) / evidence.length;
      addScaled(gradient, rows[at], -share / evidence.length);
    }
    for (const [at, row] of rows.entries()) {
      if (chances[at] < NEGLIGIBLE) continue;
      apart.set(row);
      addScaled(apart, mean, -1);
      for (let i = 0; i < apart.length; i++) addScaled(curvature[i], apart, share * chances[at] * apart[i]);
    }
  }
  return { loss, gradient, curvature };
}

/** The weights under which a softmax over each question's candidates best predicts its evidence, by Newton's method. */
export function fitSoftmax(examples: Example[], start: Float64Array): Float64Array {
  let weights = start;
  let here = measure(examples, weights);
  for (let round = 0, pace = 1; round < ROUNDS_MAX; round++) {
    const step = solve(here.curvature, here.gradient);
    if (dot(step, here.gradient) < 0.2) break;
    const next = weights.map((weight, i) => weight - pace * step[i]);
    const there = measure(examples, next);
    if (there.loss < here.loss) [weights, here, pace] = [next, there, 1];
    else pace /= 2;
  }
  return weights;
}
