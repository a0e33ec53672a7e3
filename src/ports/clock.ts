export interface Clock {
  /** Milliseconds since the Unix epoch. */
  now(): number;
  /** Calls back once, and returns a function that cancels. A `background` timer never keeps the process alive. */
  after(ms: number, callback: () => void, options?: { background?: boolean }): () => void;
}

/** Resolves after `ms`, or as soon as the signal aborts. */
export function pause(clock: Clock, ms: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const finish = (): void => {
      cancel();
      signal?.removeEventListener("abort", finish);
      resolve();
    };
    const cancel = clock.after(ms, finish);
    signal?.addEventListener("abort", finish);
  });
}
