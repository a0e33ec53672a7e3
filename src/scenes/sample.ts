/** Ids are hashes, so the lowest are a fair sample that is the same every time and changes little as more arrive. */
export function sampleOf<T extends { id: string }>(records: readonly T[], limit: number): T[] {
  return records.toSorted((a, b) => (a.id < b.id ? -1 : 1)).slice(0, limit);
}
