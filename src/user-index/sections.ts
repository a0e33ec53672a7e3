/** So that an array of any type can be laid over a section. */
const ALIGNMENT = 8;

type ArrayClass<Values> = {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Values;
  BYTES_PER_ELEMENT: number;
};

const aligned = (offset: number): number => Math.ceil(offset / ALIGNMENT) * ALIGNMENT;

export type Narrowed = Uint16Array | Uint32Array;

export const isNarrow = (value: number): boolean => value < 2 ** 16;

/** In half the room, where all the values allow it. */
export function narrowed(values: readonly number[]): Narrowed {
  return values.every(isNarrow) ? new Uint16Array(values) : new Uint32Array(values);
}

/** As `narrowed`, for values that never fall. */
export function narrowedStarts(starts: Uint32Array): Narrowed {
  return isNarrow(starts.at(-1) as number) ? new Uint16Array(starts) : starts;
}

/** Arrays that lie end to end in one buffer, after their number and lengths. They are read where they lie. */
export class Sections {
  readonly #lengths: Uint32Array;
  #next = 0;
  #offset: number;

  static join(parts: readonly ArrayBufferView[]): Uint8Array {
    const all = [Uint32Array.of(parts.length, ...parts.map(({ byteLength }) => byteLength)), ...parts];
    const bytes = new Uint8Array(all.reduce((sum, { byteLength }) => sum + aligned(byteLength), 0));
    let offset = 0;
    for (const { buffer, byteOffset, byteLength } of all) {
      bytes.set(new Uint8Array(buffer, byteOffset, byteLength), offset);
      offset += aligned(byteLength);
    }
    return bytes;
  }

  constructor(private readonly bytes: Uint8Array) {
    const [count = 0] = new Uint32Array(bytes.buffer, bytes.byteOffset, 1);
    this.#lengths = new Uint32Array(bytes.buffer, bytes.byteOffset + Uint32Array.BYTES_PER_ELEMENT, count);
    this.#offset = aligned((count + 1) * Uint32Array.BYTES_PER_ELEMENT);
  }

  /** The arrays are taken in the order in which they were joined. */
  take<Values>(Kind: ArrayClass<Values>): Values {
    const length = this.#lengths[this.#next++] as number;
    const values = new Kind(this.bytes.buffer, this.bytes.byteOffset + this.#offset, length / Kind.BYTES_PER_ELEMENT);
    this.#offset += aligned(length);
    return values;
  }

  takeNarrowed(count: number): Narrowed {
    const isHalved = this.#lengths[this.#next] === count * Uint16Array.BYTES_PER_ELEMENT;
    return this.take<Narrowed>(isHalved ? Uint16Array : Uint32Array);
  }

  takeBuffer(): Buffer {
    const { buffer, byteOffset, length } = this.take<Uint8Array>(Uint8Array);
    return Buffer.from(buffer, byteOffset, length);
  }
}

/** Where each of some pieces starts when they lie end to end, and then where the last one ends. */
export function startsOf(lengths: readonly number[]): Uint32Array {
  const starts = new Uint32Array(lengths.length + 1);
  for (const [at, length] of lengths.entries()) starts[at + 1] = (starts[at] as number) + length;
  return starts;
}

/**
 * Pieces that lie end to end, as `startsOf` gives them, with some replaced. Numbers past the last piece add to the end,
 * and must leave none out.
 */
export function spliced<Values extends Uint8Array | Narrowed>(
  oldStarts: Narrowed,
  oldValues: Uint8Array | Narrowed,
  pieces: readonly [number: number, piece: ArrayLike<number>][],
  Kind: new (length: number) => Values,
): { starts: Uint32Array; values: Values } {
  const oldCount = oldStarts.length - 1;
  const starts = new Uint32Array(oldStarts.length + pieces.filter(([number]) => number >= oldCount).length);
  const values = new Kind(pieces.reduce((sum, [, { length }]) => sum + length, oldValues.length));
  let done = 0;
  const copyUpTo = (end: number): void => {
    if (end <= done) return;
    const shift = (starts[done] as number) - (oldStarts[done] as number);
    values.set(oldValues.subarray(oldStarts[done], oldStarts[end]), starts[done]);
    for (let at = done + 1; at <= end; at++) starts[at] = (oldStarts[at] as number) + shift;
  };
  for (const [number, piece] of pieces.toSorted(([a], [b]) => a - b)) {
    copyUpTo(number);
    values.set(piece, starts[number]);
    starts[number + 1] = (starts[number] as number) + piece.length;
    done = number + 1;
  }
  copyUpTo(oldCount);
  return { starts, values: values.subarray(0, starts.at(-1)) as Values };
}

/** The same array if it has room for so many values, and else a longer copy. */
export function withRoom<Values extends Int32Array | Uint16Array | Float32Array>(
  values: Values,
  length: number,
): Values {
  if (length <= values.length) return values;
  const longer = new (values.constructor as new (length: number) => Values)(
    Math.max(length, Math.ceil(values.length * 1.25)),
  );
  longer.set(values);
  return longer;
}
