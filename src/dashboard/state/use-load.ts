import { signal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";

export interface Load<Data> {
  /** The last answer stays while the next is awaited, so that nothing flickers. */
  data?: Data;
  error?: Error;
  isLoading: boolean;
}

const revision = signal(0);

/** Loads everything on the page again, after a change to the memory or a failure. */
export function refresh(): void {
  revision.value++;
}

/** Runs `load` again whenever `inputs`, compared as JSON, change. */
export function useLoad<Data>(load: () => Promise<Data>, inputs: unknown[]): Load<Data> {
  const key = JSON.stringify([revision.value, inputs]);
  const [settled, setSettled] = useState<{ key?: string; data?: Data; error?: Error }>({});
  useLayoutEffect(() => {
    let isWanted = true;
    load().then(
      (data) => isWanted && setSettled({ key, data }),
      (error) => isWanted && setSettled({ key, error }),
    );
    return () => {
      isWanted = false;
    };
  }, [key]);
  return { data: settled.data, error: settled.error, isLoading: settled.key !== key };
}
