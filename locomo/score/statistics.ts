/** A mean with its 95% bootstrap interval. */
export interface Estimate {
  mean: number;
  low: number;
  high: number;
}

const RESAMPLES = 2000;

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** By nearest rank. */
export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(share * values.length) - 1)] as number;
}

/** Lehmer's generator with a fixed seed: the same scores always get the same interval. */
function seededRandom(): () => number {
  const modulus = 2 ** 31 - 1;
  let state = 123_456_789;
  return () => {
    state = (state * 48_271) % modulus;
    return state / modulus;
  };
}

/** Nothing for no values. */
export function estimate(values: readonly number[]): Estimate | undefined {
  if (values.length === 0) return undefined;
  const random = seededRandom();
  const means = Array.from({ length: RESAMPLES }, () =>
    mean(values.map(() => values[Math.floor(random() * values.length)] as number)),
  );
  return { mean: mean(values), low: percentile(means, 0.025), high: percentile(means, 0.975) };
}
