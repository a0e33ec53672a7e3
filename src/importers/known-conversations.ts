import { hashOf } from "../domain/hash.js";
import type { MemoryRecord } from "../domain/records.js";
import type { ImportedTurn } from "./to-turns.js";

interface Sighting {
  conversationId: string;
  saidAt?: number;
}

/** So many dated turns in a row, from two people, do not come twice by chance or by forwarding. */
const TELLING_RUN = 3;

function digestOf({ speaker, text }: ImportedTurn): string {
  return hashOf(speaker, text);
}

/**
 * Names the conversations that their export does not name. A file's name and place say nothing, so a chat is
 * known by what is said in it: by turns that it shares with a stored one, or else by how it opens.
 */
export class KnownConversations {
  /** What each conversation holds, in order. Forgotten turns count, or a re-import would bring them back. */
  readonly #digests = new Map<string, string[]>();
  /** Where each turn was first seen, by its id and digest. */
  readonly #sightings = new Map<string, Sighting>();
  /** The ids given out within the current file, each with how often it was asked for again. */
  readonly #taken = new Map<string, number>();

  constructor(stored: readonly MemoryRecord[]) {
    for (const record of stored) {
      if (!("digest" in record)) continue;
      const digests = this.#digests.get(record.conversationId) ?? [];
      this.#digests.set(record.conversationId, digests);
      digests.push(record.digest);
      if (record.kind !== "tombstone") this.#sight(`${record.turnId} ${record.digest}`, record);
    }
  }

  /** Two conversations of one file are two, however alike. */
  newFile(): void {
    this.#taken.clear();
  }

  identify(prefix: string, turns: ImportedTurn[]): string {
    const digests = turns.map(digestOf);
    const id = this.#overlapping(prefix, turns) ?? this.#byOpening(prefix, turns, digests);
    this.#taken.set(id, 0);
    if (digests.length > (this.#digests.get(id)?.length ?? 0)) this.#digests.set(id, digests);
    this.note(id, turns);
    return id;
  }

  note(conversationId: string, turns: ImportedTurn[]): void {
    for (const turn of turns) this.#sight(`${turn.id} ${digestOf(turn)}`, { conversationId, saidAt: turn.said?.at });
  }

  /** Whether another conversation holds this very message: the same id, speaker, text and time. */
  isCopy(conversationId: string, turn: ImportedTurn): boolean {
    const first = this.#sightingOf(turn);
    return first?.saidAt !== undefined && first.saidAt === turn.said?.at && first.conversationId !== conversationId;
  }

  #sight(key: string, { conversationId, saidAt }: Sighting): void {
    if (!this.#sightings.has(key)) this.#sightings.set(key, { conversationId, saidAt });
  }

  #sightingOf(turn: ImportedTurn): Sighting | undefined {
    return this.#sightings.get(`${turn.id} ${digestOf(turn)}`);
  }

  /** Finds a chat whose export now starts elsewhere, as when WhatsApp keeps only the latest messages. */
  #overlapping(prefix: string, turns: ImportedTurn[]): string | undefined {
    let run: { id?: string; length: number; speakers: Set<string> } | undefined;
    for (const turn of turns) {
      const id = turn.said && turn.derived ? this.#sightingOf(turn)?.conversationId : undefined;
      if (!run || run.id !== id) run = { id, length: 0, speakers: new Set() };
      run.speakers.add(turn.speaker);
      run.length++;
      if (id?.startsWith(prefix) && !this.#taken.has(id) && run.length >= TELLING_RUN && run.speakers.size > 1)
        return id;
    }
    return undefined;
  }

  /** Takes in one more turn for as long as the id belongs to another chat that opens the same way. */
  #byOpening(prefix: string, turns: ImportedTurn[], digests: string[]): string {
    const mayBeEdited = turns.some(({ said, derived }) => said || !derived);
    const isFree = (id: string): boolean => !this.#taken.has(id) && this.#agrees(id, digests, mayBeEdited);
    let id = prefix;
    for (const turn of turns) {
      id = prefix + hashOf(id, turn.id, turn.derived || [turn.speaker, turn.text]).slice(0, 16);
      if (isFree(id)) return id;
    }
    for (;;) {
      const copy = (this.#taken.get(id) ?? 0) + 1;
      this.#taken.set(id, copy);
      if (isFree(`${id}-${copy}`)) return `${id}-${copy}`;
    }
  }

  /** Bare words must match in full. With times or ids to go by, most is enough, as a message may have been edited. */
  #agrees(id: string, digests: string[], mayBeEdited: boolean): boolean {
    const held = this.#digests.get(id) ?? [];
    const shorter = Math.min(held.length, digests.length);
    if (held.slice(0, shorter).every((digest, index) => digest === digests[index])) return true;
    if (!mayBeEdited) return false;
    const known = new Set(held);
    return (
      new Set(digests.filter((digest) => known.has(digest))).size > Math.min(known.size, new Set(digests).size) / 2
    );
  }
}
