import { setImmediate as yieldToEventLoop } from "node:timers/promises";

/** Visits each item, and lets the event loop run after every `stride` of them. */
export async function paced<T>(
  items: readonly T[],
  stride: number,
  visit: (item: T, index: number) => void,
): Promise<void> {
  for (let index = 0; index < items.length; index++) {
    visit(items[index] as T, index);
    if (index % stride === stride - 1) await yieldToEventLoop();
  }
}
