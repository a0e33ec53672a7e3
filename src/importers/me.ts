import { invalidInput } from "../domain/memory-error.js";
import type { MemoryRecord } from "../domain/records.js";
import { keyword } from "./fields.js";
import type { ImportOptions, ImportReport } from "./import-input.js";

const NAMES_LISTED = 20;

/** The names that the user goes by. */
export class Me {
  readonly #names: string[];
  readonly #keys: Set<string>;

  constructor(me: ImportOptions["me"]) {
    this.#names = [me ?? []].flat();
    this.#keys = new Set(this.#names.map(keyword));
  }

  get isNamed(): boolean {
    return this.#names.length > 0;
  }

  is(speaker: string): boolean {
    return this.isNamed && this.#keys.has(keyword(speaker));
  }

  /** Turns are never rewritten, so a misspelt name must stop the import before it stores any. */
  checkAmong(speakers: ImportReport["speakers"]): void {
    const people = speakers.map(({ name }) => name).filter((name) => name !== "user" && name !== "assistant");
    if (!this.isNamed || people.length === 0 || speakers.some(({ name }) => this.is(name))) return;
    const quoted = (names: string[]): string[] => names.map((name) => JSON.stringify(name));
    const more = people.length > NAMES_LISTED ? ` and ${people.length - NAMES_LISTED} more` : "";
    throw invalidInput(
      `No speaker is called ${quoted(this.#names).join(" or ")}. The speakers are ${quoted(people.slice(0, NAMES_LISTED)).join(", ")}${more}.`,
      "Give one of these as --me (me in code); nothing was stored.",
    );
  }

  /** Whether an earlier import stored this person's turns without knowing that they are the user. */
  wasMissedIn(stored: readonly MemoryRecord[]): boolean {
    return stored.some((record) => record.kind === "turn" && record.role === undefined && this.is(record.speaker));
  }
}
