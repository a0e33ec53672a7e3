import type { Point } from "../plot/picture.js";

/** Exact t-SNE (van der Maaten and Hinton, 2008). It starts from the first two components, so it needs no chance. */

const STEPS = 450;
const EARLY_STEPS = 100;
const EXAGGERATION = 8;
const PERPLEXITY_MAX = 30;
const SEARCH_STEPS = 30;
const ENTROPY_SLACK = 0.01;
const START_SCALE = 1e-3;

type Vector = readonly number[];

function squaredDistance(a: Vector, b: Vector): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += ((a[at] as number) - (b[at] as number)) ** 2;
  return sum;
}

/** How likely one point is to pick each other as a neighbour, with the width that gives the wanted perplexity. */
function neighbourChances(distances: Float64Array, self: number, perplexity: number): Float64Array {
  const chances = new Float64Array(distances.length);
  const nearest = distances.reduce((least, one, at) => (at === self ? least : Math.min(least, one)), Infinity);
  let [low, high, precision, total] = [0, Infinity, 16, 0];
  for (let step = 0; step < SEARCH_STEPS; step++) {
    let weighted = 0;
    total = 0;
    for (let at = 0; at < distances.length; at++) {
      const exponent = precision * ((distances[at] as number) - nearest);
      const chance = at === self ? 0 : Math.exp(-exponent);
      chances[at] = chance;
      total += chance;
      weighted += chance * exponent;
    }
    const excess = Math.log(total) + weighted / total - Math.log(perplexity);
    if (Math.abs(excess) < ENTROPY_SLACK) break;
    if (excess > 0) low = precision;
    else high = precision;
    precision = high === Infinity ? precision * 2 : (low + high) / 2;
  }
  return chances.map((chance) => chance / total);
}

/** The joint probabilities of the pairs (i, j) with j < i, row after row. */
function affinitiesOf(vectors: readonly Vector[]): Float32Array {
  const count = vectors.length;
  const perplexity = Math.min(PERPLEXITY_MAX, Math.max(1.5, Math.sqrt(count)));
  const affinities = new Float32Array((count * (count - 1)) / 2);
  for (const [i, vector] of vectors.entries()) {
    const distances = new Float64Array(vectors.map((other) => squaredDistance(vector, other)));
    neighbourChances(distances, i, perplexity).forEach((chance, j) => {
      const pair = i > j ? (i * (i - 1)) / 2 + j : (j * (j - 1)) / 2 + i;
      if (i !== j) affinities[pair] = (affinities[pair] as number) + chance / (2 * count);
    });
  }
  return affinities;
}

function addPair(forces: Float64Array, at: number, x: number, y: number): void {
  forces[at] = (forces[at] as number) + x;
  forces[at + 1] = (forces[at + 1] as number) + y;
}

/** `places` and the result hold x and y by turns. */
function gradientOf(places: Float64Array, affinities: Float32Array, exaggeration: number): Float64Array {
  const pull = new Float64Array(places.length);
  const push = new Float64Array(places.length);
  let total = 0;
  for (let i = 2, pair = 0; i < places.length; i += 2) {
    for (let j = 0; j < i; j += 2) {
      const dx = (places[i] as number) - (places[j] as number);
      const dy = (places[i + 1] as number) - (places[j + 1] as number);
      const closeness = 1 / (1 + dx * dx + dy * dy);
      const pulling = (affinities[pair++] as number) * closeness;
      const pushing = closeness * closeness;
      total += 2 * closeness;
      addPair(pull, i, pulling * dx, pulling * dy);
      addPair(pull, j, -pulling * dx, -pulling * dy);
      addPair(push, i, pushing * dx, pushing * dy);
      addPair(push, j, -pushing * dx, -pushing * dy);
    }
  }
  return pull.map((pulled, at) => 4 * (exaggeration * pulled - (push[at] as number) / total));
}

/** Yields a way to read the map at the start and after each step. */
export function* tsne(vectors: readonly Vector[]): Generator<() => Point[]> {
  // Equal vectors need a nudge to part.
  const start = vectors.flatMap(([x = 0, y = 0], at) => [x + Math.cos(at) / 100, y + Math.sin(at) / 100]);
  const places = new Float64Array(start).map((value) => value * START_SCALE);
  const read = (): Point[] => vectors.map((_, at) => [places[2 * at] as number, places[2 * at + 1] as number]);
  yield read;
  if (vectors.length < 3) return;
  const affinities = affinitiesOf(vectors);
  const rate = vectors.length / EXAGGERATION / 2;
  const speeds = new Float64Array(places.length);
  const gains = new Float64Array(places.length).fill(1);
  for (let step = 0; step < STEPS; step++) {
    const isEarly = step < EARLY_STEPS;
    gradientOf(places, affinities, isEarly ? EXAGGERATION : 1).forEach((slope, at) => {
      const [speed, gain] = [speeds[at] as number, gains[at] as number];
      gains[at] = slope * speed < 0 ? gain + 0.2 : Math.max(0.01, gain * 0.8);
      speeds[at] = (isEarly ? 0.5 : 0.8) * speed - rate * gains[at] * slope;
      places[at] = (places[at] as number) + speeds[at];
    });
    yield read;
  }
}
