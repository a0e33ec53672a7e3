import type { Engine } from "../engine/engine.js";

const SAMPLE_MS = 2000;
/** On top of one model call's timeout, so that a call that hung is tried again before the wait is given up. */
const GRACE_MS = 10_000;

/** Watches a user's work, or everyone's, in whichever process it runs, and aborts when none gets done. */
export class StallWatch {
  /** When the wait ends unless there is progress. */
  deadline: number;
  readonly #controller = new AbortController();
  readonly #stop = (): void => this.stop();
  #cancelTimer: () => void = () => undefined;
  #lastSample = "";

  private constructor(
    private readonly engine: Engine,
    private readonly userId: string | undefined,
  ) {
    this.deadline = engine.clock.now();
    engine.closing.addEventListener("abort", this.#stop);
    if (engine.closing.aborted) this.stop();
  }

  static async start(engine: Engine, userId: string | undefined): Promise<StallWatch> {
    const watch = new StallWatch(engine, userId);
    await watch.#tick();
    return watch;
  }

  /** Aborts on a stall, and when the memory closes. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  stop(): void {
    this.#cancelTimer();
    this.engine.closing.removeEventListener("abort", this.#stop);
    this.#controller.abort();
  }

  /** Moves the deadline if anything has been done since the last look. */
  async look(): Promise<void> {
    const { store, clock, settings, reporter } = this.engine;
    const { owed } = await store.ledger.census(this.userId);
    const { calls } = await store.ledger.usage({ userId: this.userId, today: true });
    const sample = JSON.stringify([owed, calls, reporter.downloadedBytes]);
    if (sample !== this.#lastSample) this.deadline = clock.now() + settings.callTimeoutMs + GRACE_MS;
    this.#lastSample = sample;
  }

  async #tick(): Promise<void> {
    // A store that cannot be reached shows no progress; the work itself reports why.
    await this.look().catch(() => undefined);
    if (this.signal.aborted) return;
    if (this.engine.clock.now() > this.deadline) this.stop();
    else this.#cancelTimer = this.engine.clock.after(SAMPLE_MS, () => void this.#tick());
  }
}
