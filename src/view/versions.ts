import { byTime, type Entry, isEntry, type MemoryRecord, type Recallable } from "../domain/records.js";
import type { Projection, UserView } from "./user-view.js";

function slotKey({ subject, topic, slot }: Entry): string {
  return JSON.stringify([subject?.toLowerCase(), topic, slot]);
}

/** The successive values of each slot. Supersession is worked out here on reading, so nothing needs repair. */
export class Versions implements Projection {
  /** Oldest first. */
  readonly #bySlot = new Map<string, Entry[]>();
  readonly #slottedByTurn = new Map<string, Entry[]>();
  bytes = 0;

  constructor(private readonly view: UserView) {}

  add(record: MemoryRecord): void {
    if (!isEntry(record) || record.slot === undefined) return;
    const key = slotKey(record);
    this.#bySlot.set(key, [...(this.#bySlot.get(key) ?? []), record].sort(byTime));
    for (const id of record.cites) this.#slottedByTurn.set(id, [...(this.#slottedByTurn.get(id) ?? []), record]);
    this.bytes += 200;
  }

  /** The current entry, as of a time, that has replaced an entry or something that a turn says. */
  replacementOf(record: Recallable, asOf = Number.POSITIVE_INFINITY): Entry | undefined {
    if (record.kind === "turn") {
      const replacements = this.#slottedByTurn.get(record.id)?.map((entry) => this.replacementOf(entry, asOf));
      return replacements?.find((entry) => entry !== undefined);
    }
    if (!isEntry(record) || record.slot === undefined || record.saidAt === undefined) return undefined;
    const current = this.#bySlot
      .get(slotKey(record))
      ?.findLast((entry) => entry.saidAt !== undefined && entry.saidAt <= asOf && !this.view.isRetired(entry.id));
    return current && byTime(current, record) > 0 ? current : undefined;
  }
}
