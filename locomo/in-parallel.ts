/** Maps `concurrency` elements at a time. After a failure nothing new starts, and what is in flight may finish. */
export async function inParallel<From, To>(
  elements: readonly From[],
  concurrency: number,
  map: (element: From) => Promise<To>,
): Promise<To[]> {
  const results: To[] = [];
  const errors: unknown[] = [];
  const waiting = elements.entries();
  const drain = async (): Promise<void> => {
    for (const [at, element] of waiting) {
      if (errors.length > 0) return;
      results[at] = await map(element);
    }
  };
  const lanes = Math.min(concurrency, elements.length);
  await Promise.all(Array.from({ length: lanes }, () => drain().catch((error) => errors.push(error))));
  if (errors.length > 0) throw errors[0];
  return results;
}
