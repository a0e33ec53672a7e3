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

type Columns = {
  seqs: Float64Array;
  times: Float64Array;
  days: Int32Array;
  tokens: Uint32Array;
  hasDates: Uint8Array;
  kinds: Uint16Array;
  conversations: Uint16Array;
  speakers: Uint16Array;
  roles: Uint16Array;
};

/** In the order in which they are stored. */
function columnsFrom(take: Sections["take"]): Columns {
  return {
    seqs: take(Float64Array),
    times: take(Float64Array),
    days: take(Int32Array),
    tokens: take(Uint32Array),
    hasDates: take(Uint8Array),
    kinds: take(Uint16Array),
    conversations: take(Uint16Array),
    speakers: take(Uint16Array),
    roles: take(Uint16Array),
  };
}

/** Writes the records into the columns and names, and packs those. A name that no record has any more is left blank. */
function packWith(
  columns: Columns,
  names: string[],
  records: Iterable<[place: number, record: MemoryRecord]>,
): Uint8Array {
  const numbers = new Map(names.map((name, number) => [name, number]));
  const numberOf = (name = ""): number => {
    if (!numbers.has(name)) numbers.set(name, names.push(name) - 1);
    return numbers.get(name) as number;
  };
  for (const [place, record] of records) {
    const outline = outlineOf(record);
    columns.seqs[place] = outline.seq;
    columns.times[place] = outline.saidAt ?? Number.NaN;
    columns.days[place] = outline.day;
    columns.tokens[place] = outline.tokens;
    columns.hasDates[place] = Number(outline.hasDates);
    columns.kinds[place] = numberOf(outline.kind);
    columns.conversations[place] = numberOf(outline.conversationId);
    columns.speakers[place] = numberOf(outline.speaker);
    columns.roles[place] = numberOf(outline.role);
  }
  const named = [columns.kinds, columns.conversations, columns.speakers, columns.roles];
  const used = names.map((name, number) => (named.some((column) => column.includes(number)) ? name : ""));
  return Sections.join([...Object.values(columns), Buffer.from(JSON.stringify(used))]);
}

/** The outlines of a block's records, in columns. A string is a number into one list of names. */
export class Outlines {
  readonly #columns: Columns;
  readonly #names: string[];

  static pack(records: readonly MemoryRecord[]): Uint8Array {
    const columns = columnsFrom(
      (Kind) => new Kind(new ArrayBuffer(records.length * Kind.BYTES_PER_ELEMENT), 0, records.length),
    );
    return packWith(columns, [""], records.entries());
  }

  constructor(private readonly bytes: Uint8Array) {
    const sections = new Sections(bytes);
    this.#columns = columnsFrom((Kind) => sections.take(Kind));
    this.#names = JSON.parse(sections.takeBuffer().toString());
  }

  get seqs(): Float64Array {
    return this.#columns.seqs;
  }

  at(place: number): Outline {
    const { seqs, times, days, tokens, hasDates, kinds, conversations, speakers, roles } = this.#columns;
    const time = times[place] as number;
    return {
      kind: this.#names[kinds[place] as number] as Outline["kind"],
      seq: seqs[place] as number,
      saidAt: Number.isNaN(time) ? undefined : time,
      day: days[place] as number,
      tokens: tokens[place] as number,
      conversationId: this.#names[conversations[place] as number] as string,
      speaker: this.#names[speakers[place] as number] as string,
      role: (this.#names[roles[place] as number] || undefined) as Outline["role"],
      hasDates: hasDates[place] === 1,
    };
  }

  /** Packed with other records in some places. */
  with(successors: Iterable<[place: number, record: MemoryRecord]>): Uint8Array {
    const copy = new Outlines(this.bytes.slice());
    return packWith(copy.#columns, copy.#names, successors);
  }
}
