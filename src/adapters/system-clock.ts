import type { Clock } from "../ports/clock.js";

/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: (): number => Date.now(),
  after(ms: number, callback: () => void, options?: { background?: boolean }): () => void {
    const timer = setTimeout(callback, Math.min(ms, LONGEST_TIMER_MS));
    if (options?.background) timer.unref();
    return () => clearTimeout(timer);
  },
};
