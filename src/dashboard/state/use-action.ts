import { useState } from "preact/hooks";

export interface Action {
  run(work: () => Promise<unknown>): Promise<void>;
  isBusy: boolean;
  error?: Error;
}

/** Tracks a call that a button starts. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ isBusy: false });
  async function run(work: () => Promise<unknown>): Promise<void> {
    setState({ isBusy: true });
    try {
      await work();
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, error: error as Error });
    }
  }
  return { ...state, run };
}
