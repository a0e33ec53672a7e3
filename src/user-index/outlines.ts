import { isRecallable, type MemoryRecord, type Recallable, type Role } from "../domain/records.js";
import { dayOfMoment } from "../language/calendar.js";
import { Sections } from "./sections.js";

/** The day of an undated record, which no date in a question reaches. */
const BEFORE_ANY_DAY = -(2 ** 30);

/** What is asked of thousands of records in one call, and so must be known without decoding them. */
export interface Outline {
  kind: MemoryRecord["kind"];
  seq: number;
  saidAt: number | undefined;
  day: number;
  tokens: number;
  /** These four are a turn's. The speaker is in lower case. */
  conversationId: string;
  speaker: string;
  role: Role | undefined;
  hasDates: boolean;
}

/** Days since the epoch on the speaker's calendar. */
export function dayOf({ saidAt, utcOffset }: Recallable): number {
  return saidAt === undefined ? BEFORE_ANY_DAY : dayOfMoment({ at: saidAt, utcOffset }) | 0;
}

export function outlineOf(record: MemoryRecord): Outline {
  const said = isRecallable(record) ? record : undefined;
  const turn = record.kind === "turn" ? record : undefined;
  return {
    kind: record.kind,
    seq: record.seq,
    saidAt: said?.saidAt,
    day: said ? dayOf(said) : BEFORE_ANY_DAY,
    tokens: said?.tokens ?? 0,
    conversationId: turn?.conversationId ?? "",
    speaker: turn?.speaker.toLowerCase() ?? "",
    role: turn?.role,
    hasDates: turn?.dates !== undefined,
  };
}

/** Of one value in each column, in the order in which `Outlines` takes them. */
const COLUMN_BYTES = [8, 8, 4, 4, 1, 2, 2, 2, 2];

/** The outlines of a block's records, in columns. A string is a number into one list of names. */
export class Outlines {
  readonly seqs: Float64Array;
  readonly #times: Float64Array;
  readonly #days: Int32Array;
  readonly #tokens: Uint32Array;
  readonly #hasDates: Uint8Array;
  readonly #kinds: Uint16Array;
  readonly #conversations: Uint16Array;
  readonly #speakers: Uint16Array;
  readonly #roles: Uint16Array;
  readonly #names: string[];

  static pack(records: readonly MemoryRecord[]): Uint8Array {
    const columns = COLUMN_BYTES.map((bytes) => new Uint8Array(bytes * records.length));
    return new Outlines(Sections.join([...columns, Buffer.from('[""]')])).with(records.entries());
  }

  constructor(private readonly bytes: Uint8Array) {
    const sections = new Sections(bytes);
    this.seqs = sections.take(Float64Array);
    this.#times = sections.take(Float64Array);
    this.#days = sections.take(Int32Array);
    this.#tokens = sections.take(Uint32Array);
    this.#hasDates = sections.take(Uint8Array);
    this.#kinds = sections.take(Uint16Array);
    this.#conversations = sections.take(Uint16Array);
    this.#speakers = sections.take(Uint16Array);
    this.#roles = sections.take(Uint16Array);
    this.#names = JSON.parse(sections.takeBuffer().toString());
  }

  at(place: number): Outline {
    const time = this.#times[place] as number;
    return {
      kind: this.#names[this.#kinds[place] as number] as Outline["kind"],
      seq: this.seqs[place] as number,
      saidAt: Number.isNaN(time) ? undefined : time,
      day: this.#days[place] as number,
      tokens: this.#tokens[place] as number,
      conversationId: this.#names[this.#conversations[place] as number] as string,
      speaker: this.#names[this.#speakers[place] as number] as string,
      role: (this.#names[this.#roles[place] as number] || undefined) as Outline["role"],
      hasDates: this.#hasDates[place] === 1,
    };
  }

  /** Packed with other records in some places. A name that no record has any more is left blank. */
  with(successors: Iterable<[place: number, record: MemoryRecord]>): Uint8Array {
    const next = new Outlines(this.bytes.slice());
    const numbers = new Map(next.#names.map((name, number) => [name, number]));
    const numberOf = (name = ""): number =>
      numbers.get(name) ?? (numbers.set(name, next.#names.push(name) - 1).get(name) as number);
    for (const [place, record] of successors) next.#put(place, outlineOf(record), numberOf);
    const named = [next.#kinds, next.#conversations, next.#speakers, next.#roles];
    const names = next.#names.map((name, number) => (named.some((column) => column.includes(number)) ? name : ""));
    const columns = [next.seqs, next.#times, next.#days, next.#tokens, next.#hasDates, ...named];
    return Sections.join([...columns, Buffer.from(JSON.stringify(names))]);
  }

  #put(place: number, outline: Outline, numberOf: (name?: string) => number): void {
    this.seqs[place] = outline.seq;
    this.#times[place] = outline.saidAt ?? Number.NaN;
    this.#days[place] = outline.day;
    this.#tokens[place] = outline.tokens;
    this.#hasDates[place] = Number(outline.hasDates);
    this.#kinds[place] = numberOf(outline.kind);
    this.#conversations[place] = numberOf(outline.conversationId);
    this.#speakers[place] = numberOf(outline.speaker);
    this.#roles[place] = numberOf(outline.role);
  }
}
