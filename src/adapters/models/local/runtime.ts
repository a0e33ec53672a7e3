import { closedError, MemoryError, messageOf } from "../../../domain/memory-error.js";
import { MINUTE_MS } from "../../../domain/time.js";
import type { Clock } from "../../../ports/clock.js";
import type { Progress } from "../../../ports/reporter.js";
import { downloadModel } from "./download.js";
import { Inference, InferenceCrash, type InferenceJob } from "./inference.js";

type ProgressListener = (progress: Progress) => void;

/** How long a model that failed is left alone, so that each recall does not wait for the network again. */
const FAILURE_MEMORY_MS = 5 * MINUTE_MS;

function notRun({ model, folder }: InferenceJob, error: unknown): MemoryError {
  return new MemoryError({
    code: "LOCAL_MODEL_UNAVAILABLE",
    problem: `The model ${model.repository} could not be run: ${messageOf(error)}.`,
    remedy: `It needs 500 MB of memory on Windows, macOS or Linux with glibc. If ${folder} is damaged, delete it.`,
  });
}

/** Waits for shared work, which goes on for the others when this caller gives up. */
function unlessAborted(work: Promise<void>, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(signal?.reason);
    signal?.addEventListener("abort", giveUp);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", giveUp));
  });
}

/** What open memories share: one download of each model, and one process that runs them. */
export class Runtime {
  readonly listeners = new Set<ProgressListener>();
  /** By folder. */
  readonly #downloads = new Map<string, Promise<void>>();
  readonly #failures = new Map<string, { error: MemoryError; until: number }>();
  readonly #stopped = new AbortController();
  #inference: Inference | undefined;

  constructor(private readonly clock: Clock) {}

  async run(job: InferenceJob, signal?: AbortSignal): Promise<Float32Array[]> {
    signal?.throwIfAborted();
    const failure = this.#failures.get(job.folder);
    if (failure && this.clock.now() < failure.until) throw failure.error;
    try {
      await unlessAborted(this.#download(job), signal);
      return await this.#infer(job, signal).catch((error) => {
        if (!(error instanceof InferenceCrash)) throw error;
        return this.#infer(job, signal);
      });
    } catch (cause) {
      signal?.throwIfAborted();
      this.#stopped.signal.throwIfAborted();
      const error = cause instanceof MemoryError ? cause : notRun(job, cause);
      this.#failures.set(job.folder, { error, until: this.clock.now() + FAILURE_MEMORY_MS });
      this.#downloads.delete(job.folder);
      throw error;
    }
  }

  stop(): void {
    this.#stopped.abort(closedError());
    this.#inference?.stop();
  }

  #download({ model, folder }: InferenceJob): Promise<void> {
    const download =
      this.#downloads.get(folder) ??
      downloadModel(model, folder, {
        clock: this.clock,
        signal: this.#stopped.signal,
        onProgress: (progress) => {
          for (const listener of this.listeners) listener(progress);
        },
      });
    this.#downloads.set(folder, download);
    return download;
  }

  async #infer(job: InferenceJob, signal?: AbortSignal): Promise<Float32Array[]> {
    this.#stopped.signal.throwIfAborted();
    if (!this.#inference || this.#inference.ended) this.#inference = new Inference();
    return this.#inference.run(job, signal);
  }
}
