/** Ids are hashes, so the lowest are a fair sample that is the same every time and changes little as more arrive. */
export function sampleOf<T extends { id: string }>(records: readonly T[], limit: number): T[] {
  const byId = new Map(records.map((record) => [record.id, record]));
  return [...byId.keys()]
    .sort()
    .slice(0, limit)
    .map((id) => byId.get(id) as T);
}
