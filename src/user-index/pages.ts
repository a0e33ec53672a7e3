import { deflateRawSync, inflateRawSync } from "node:zlib";
import { paced, pacedMap } from "../domain/pace.js";
import type { MemoryRecord } from "../domain/records.js";
import { placeIn } from "./ordered-lists.js";
import { Sections, spliced, startsOf } from "./sections.js";

/** A larger page is smaller on the whole, but slower to read one record from. */
const PAGE = { records: 16, chars: 256 * 1024 };

/**
 * Each page is compressed against a sample of the block's records, which has the field names and usual words. They are
 * taken in a few runs, so that a removal seldom meets one.
 */
const SAMPLE = { every: 700, records: 4, chars: 600 };

const isSampled = (place: number): boolean => place % SAMPLE.every < SAMPLE.records;

/** A block's records as lines of JSON, compressed a page at a time. */
export class Pages {
  readonly #firstPlaces: Uint32Array;
  readonly #starts: Uint32Array;
  readonly #dictionary: Buffer;
  readonly #pages: Buffer;
  /** Records are mostly read beside their neighbours. */
  #open: { page: number; lines: string[] } | undefined;

  static async pack(count: number, lineAt: (place: number) => string): Promise<Uint8Array> {
    const places = [...Array(count).keys()];
    const sample = places.filter(isSampled).map((place) => lineAt(place).slice(0, SAMPLE.chars));
    const dictionary = Buffer.from(sample.join("\n"));
    const pages: Buffer[] = [];
    const counts: number[] = [];
    let lines: string[] = [];
    let chars = 0;
    await paced(places, (place) => {
      const line = lineAt(place);
      chars += line.length;
      if (lines.push(line) < PAGE.records && chars < PAGE.chars && place < count - 1) return;
      pages.push(deflateRawSync(lines.join("\n"), { dictionary }));
      counts.push(lines.length);
      [lines, chars] = [[], 0];
    });
    const starts = startsOf(pages.map(({ length }) => length));
    return Sections.join([startsOf(counts), starts, dictionary, Buffer.concat(pages)]);
  }

  constructor(bytes: Uint8Array) {
    const sections = new Sections(bytes);
    this.#firstPlaces = sections.take(Uint32Array);
    this.#starts = sections.take(Uint32Array);
    this.#dictionary = sections.takeBuffer();
    this.#pages = sections.takeBuffer();
  }

  lineAt(place: number): string {
    const page = this.#pageOf(place);
    return this.#linesOf(page)[place - (this.#firstPlaces[page] as number)] as string;
  }

  /** Packed with other records in some places. Only their pages are compressed again, unless the sample quotes one. */
  async with(successors: ReadonlyMap<number, MemoryRecord>): Promise<Uint8Array> {
    const places = [...successors.keys()];
    const lineAt = (place: number): string =>
      successors.has(place) ? JSON.stringify(successors.get(place)) : this.lineAt(place);
    if (places.some(isSampled)) return Pages.pack(this.#firstPlaces.at(-1) as number, lineAt);
    const changed = await pacedMap(new Set(places.map((place) => this.#pageOf(place))), (page): [number, Buffer] => {
      const lines = this.#linesOf(page).map((_, at) => lineAt((this.#firstPlaces[page] as number) + at));
      return [page, deflateRawSync(lines.join("\n"), { dictionary: this.#dictionary })];
    });
    const { starts, values } = spliced(this.#starts, this.#pages, changed, Uint8Array);
    return Sections.join([this.#firstPlaces, starts, this.#dictionary, values]);
  }

  #pageOf(place: number): number {
    return placeIn(this.#firstPlaces, place + 1, (first) => first) - 1;
  }

  #linesOf(page: number): string[] {
    if (this.#open?.page !== page) {
      const packed = this.#pages.subarray(this.#starts[page], this.#starts[page + 1]);
      this.#open = { page, lines: inflateRawSync(packed, { dictionary: this.#dictionary }).toString().split("\n") };
    }
    return this.#open.lines;
  }
}
