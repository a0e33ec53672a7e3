import type { Point } from "../plot/picture.js";

/** t-SNE (van der Maaten and Hinton, 2008). It starts from the first two components, so it needs no chance. */

const STEPS = 350;
const EARLY_STEPS = 80;
const EXAGGERATION = 8;
const PERPLEXITY_MAX = 30;
const SEARCH_STEPS = 30;
const ENTROPY_SLACK = 0.01;
const START_SCALE = 1e-3;

type Vector = readonly number[];

function squaredDistance(a: Vector, b: Vector): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) {
    const gap = (a[at] as number) - (b[at] as number);
    sum += gap * gap;
  }
  return sum;
}

/** How likely a point is to pick each of its neighbours, with the width that gives the wanted perplexity. */
function neighbourChances(distances: readonly number[], perplexity: number): number[] {
  const nearest = Math.min(...distances);
  let [low, high, precision] = [0, Infinity, 16];
  for (let step = 0; ; step++) {
    const weights = distances.map((distance) => Math.exp(precision * (nearest - distance)));
    const total = weights.reduce((sum, weight) => sum + weight);
    const chances = weights.map((weight) => weight / total);
    const entropy = chances.reduce((sum, chance) => (chance > 0 ? sum - chance * Math.log(chance) : sum), 0);
    const excess = entropy - Math.log(perplexity);
    if (Math.abs(excess) < ENTROPY_SLACK || step === SEARCH_STEPS) return chances;
    if (excess > 0) low = precision;
    else high = precision;
    precision = high === Infinity ? precision * 2 : (low + high) / 2;
  }
}

/** Which points draw each other, and how strongly. `from` and `to` are where their x lies in the list of places. */
interface Bond {
  from: number;
  to: number;
  strength: number;
}

function bondsOf(vectors: readonly Vector[]): Bond[] {
  const perplexity = Math.min(PERPLEXITY_MAX, Math.max(1.5, Math.sqrt(vectors.length)));
  const neighbours = Math.min(vectors.length - 1, Math.ceil(3 * perplexity));
  return vectors.flatMap((vector, self) => {
    const distances = new Float64Array(vectors.map((other) => squaredDistance(vector, other)));
    const reach = distances.toSorted()[neighbours] as number;
    const near = vectors
      .map((_, at) => at)
      .filter((at) => at !== self && (distances[at] as number) <= reach)
      .slice(0, neighbours);
    const chances = neighbourChances(
      near.map((at) => distances[at] as number),
      perplexity,
    );
    return near.map((other, at) => ({
      from: 2 * self,
      to: 2 * other,
      strength: (chances[at] as number) / (2 * vectors.length),
    }));
  });
}

function addForce(forces: Float64Array, at: number, x: number, y: number): void {
  forces[at] = (forces[at] as number) + x;
  forces[at + 1] = (forces[at + 1] as number) + y;
}

/** Every pair pushes apart. `places` and the result hold x and y by turns. */
function repulsion(places: Float64Array): Float64Array {
  const forces = new Float64Array(places.length);
  let total = 0;
  for (let i = 2; i < places.length; i += 2) {
    const x = places[i] as number;
    const y = places[i + 1] as number;
    let sumX = 0;
    let sumY = 0;
    for (let j = 0; j < i; j += 2) {
      const dx = x - (places[j] as number);
      const dy = y - (places[j + 1] as number);
      const closeness = 1 / (1 + dx * dx + dy * dy);
      const push = closeness * closeness;
      total += closeness;
      sumX += push * dx;
      sumY += push * dy;
      addForce(forces, j, push * dx, push * dy);
    }
    addForce(forces, i, -sumX, -sumY);
  }
  const scale = 1 / (2 * total);
  return forces.map((force) => force * scale);
}

/** Without the paper's factor of 4, which the learning rate takes over. */
function gradientOf(places: Float64Array, bonds: readonly Bond[], exaggeration: number): Float64Array {
  const gradient = repulsion(places);
  for (const { from, to, strength } of bonds) {
    const dx = (places[from] as number) - (places[to] as number);
    const dy = (places[from + 1] as number) - (places[to + 1] as number);
    const pull = (exaggeration * strength) / (1 + dx * dx + dy * dy);
    addForce(gradient, from, pull * dx, pull * dy);
    addForce(gradient, to, -pull * dx, -pull * dy);
  }
  return gradient;
}

/** Yields a way to read the map at the start and after each step. */
export function* tsne(vectors: readonly Vector[]): Generator<() => Point[]> {
  // Equal vectors need a nudge to part.
  const start = vectors.flatMap(([x = 0, y = 0], at) => [x + Math.cos(at) / 100, y + Math.sin(at) / 100]);
  const places = new Float64Array(start).map((value) => value * START_SCALE);
  const read = (): Point[] => vectors.map((_, at) => [places[2 * at] as number, places[2 * at + 1] as number]);
  yield read;
  if (vectors.length < 3) return;
  const bonds = bondsOf(vectors);
  const rate = (2 * vectors.length) / EXAGGERATION;
  const speeds = new Float64Array(places.length);
  const gains = new Float64Array(places.length).fill(1);
  for (let step = 0; step < STEPS; step++) {
    const isEarly = step < EARLY_STEPS;
    gradientOf(places, bonds, isEarly ? EXAGGERATION : 1).forEach((slope, at) => {
      const [speed, gain] = [speeds[at] as number, gains[at] as number];
      gains[at] = slope * speed < 0 ? gain + 0.2 : Math.max(0.01, gain * 0.8);
      speeds[at] = (isEarly ? 0.5 : 0.8) * speed - rate * gains[at] * slope;
      places[at] = (places[at] as number) + speeds[at];
    });
    yield read;
  }
}
