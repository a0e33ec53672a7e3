import type { Entry, MemoryRecord } from "../domain/records.js";
import type { Listing } from "../user-index/listing.js";
import type { Projection, UserView } from "../user-index/user-view.js";

const UNNAMED = "user";
const SELF = new Set([UNNAMED, "the user", "me", "i"]);
const OPENING_WORD = /^\p{L}+/u;

function folded(name: string): string {
  return name.normalize("NFC").trim().toLowerCase();
}

/** Turns that share a key here tell the same of who is who. */
const BY_VOICE: Listing = {
  name: "voice",
  keysOf: (record) =>
    record.kind === "turn" || record.kind === "expired"
      ? [JSON.stringify([record.speaker, record.role, Boolean(record.metadata?.forwardedBy)])]
      : [],
};

/** Tells which names mean the same person: "user", "me", no subject at all, and the name that the user speaks under. */
export class Subjects implements Projection {
  static readonly listings = [BY_VOICE];
  /** Everyone but the assistant and its tools, in lower case. */
  readonly speakers = new Set<string>();
  readonly #inUserRole = new Set<string>();
  /** Those who spoke for themselves, and were not only forwarded or pasted. */
  readonly #present = new Set<string>();
  readonly #userId: string;

  constructor(view: UserView) {
    this.#userId = folded(view.userId);
    for (const doc of view.lists(BY_VOICE).firsts().values()) this.add(view.at(doc) as MemoryRecord);
  }

  get bytes(): number {
    return 100 * this.speakers.size;
  }

  add(record: MemoryRecord): void {
    if ((record.kind !== "turn" && record.kind !== "expired") || (record.role ?? "user") !== "user") return;
    const name = folded(record.speaker);
    this.speakers.add(name);
    if (record.role === "user") this.#inUserRole.add(name);
    if (!record.metadata?.forwardedBy) this.#present.add(name);
  }

  /** One spelling for each person. */
  key(subject: string = UNNAMED): string {
    const name = folded(subject);
    if (SELF.has(name)) return this.#owner();
    return name === this.#userId && this.#owner() === UNNAMED ? UNNAMED : name;
  }

  /** A note with no subject is about the speaker whose name opens it, and otherwise about the user. */
  keyOf({ subject, text }: Entry): string {
    if (subject !== undefined) return this.key(subject);
    const opening = folded(OPENING_WORD.exec(text)?.[0] ?? "");
    return this.key(this.speakers.has(opening) ? opening : undefined);
  }

  #owner(): string {
    if (this.speakers.has(this.#userId)) return this.#userId;
    const candidates = this.#inUserRole.size > 0 ? this.#inUserRole : this.#present;
    // Someone who has a name in an import may also add turns without one.
    const named = candidates.size - Number(this.#inUserRole.has(UNNAMED));
    return (named === 1 ? [...candidates].find((name) => name !== UNNAMED) : undefined) ?? UNNAMED;
  }
}
