import { byTime, type MemoryRecord, type Turn } from "../domain/records.js";
import type { Projection } from "../view/user-view.js";

/** Each conversation's turns in time order. */
export class Timeline implements Projection {
  readonly #conversations = new Map<string, Turn[]>();
  readonly speakers = new Set<string>();
  bytes = 0;

  add(record: MemoryRecord): void {
    if (record.kind !== "turn") return;
    const turns = this.#conversations.get(record.conversationId) ?? [];
    this.#conversations.set(record.conversationId, turns);
    turns.splice(turns.findLastIndex((turn) => byTime(turn, record) < 0) + 1, 0, record);
    this.speakers.add(record.speaker.toLowerCase());
    this.bytes += 8;
  }

  /** Newest first. */
  latest(conversationId: string, limit: number, accept: (turn: Turn) => boolean): Turn[] {
    return (this.#conversations.get(conversationId) ?? []).filter(accept).slice(-limit).reverse();
  }
}
