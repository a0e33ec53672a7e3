import { setImmediate as settle } from "node:timers/promises";
import type { Clock } from "../ports/clock.js";

interface Timer {
  at: number;
  callback: () => void;
}

/** A clock that moves only when told to. Pass it as `clock` to `openMemory`. */
export class FakeClock implements Clock {
  readonly #timers = new Set<Timer>();
  #now: number;

  constructor(start: Date | string = "2025-01-01T00:00:00Z") {
    this.#now = new Date(start).getTime();
  }

  now(): number {
    return this.#now;
  }

  after(ms: number, callback: () => void): () => void {
    const timer = { at: this.#now + ms, callback };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  }

  /** Jumps ahead, and fires each timer that has come due, once. */
  async advance(ms: number): Promise<void> {
    this.#now += ms;
    for (const timer of [...this.#timers].sort((a, b) => a.at - b.at)) {
      if (timer.at <= this.#now && this.#timers.delete(timer)) timer.callback();
    }
    await settle();
  }

  /** Lets time run, in steps, until a call that waits on this clock has settled. */
  async runUntil<Result>(call: Promise<Result>, stepMs = 50): Promise<Result> {
    let settled = false;
    void Promise.allSettled([call]).then(() => {
      settled = true;
    });
    await settle();
    while (!settled) await this.advance(stepMs);
    return call;
  }
}
