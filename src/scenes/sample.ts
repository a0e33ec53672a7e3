/** The head of an id is shared by a day's records, but its tail is a hash. */
const TAIL_CHARS = 12;

/** A fair sample that is the same every time, and changes little as more records arrive. */
export function sampleOf<T extends { id: string }>(records: readonly T[], limit: number): T[] {
  const byLot = new Map(records.map((record) => [record.id.slice(-TAIL_CHARS) + record.id, record]));
  return [...byLot.keys()]
    .sort()
    .slice(0, limit)
    .map((lot) => byLot.get(lot) as T);
}
