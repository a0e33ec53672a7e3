export interface Weight {
  shape: number[];
  values: Float32Array;
}

export interface Weights {
  has(name: string): boolean;
  get(name: string): Weight;
}

type Header = Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] }>;

const HEADER_LENGTH_BYTES = 8;

/** Reads the float tensors of a safetensors file: the length of a JSON header, the header, then the raw values. */
export function readSafetensors(file: Buffer): Weights {
  const dataStart = HEADER_LENGTH_BYTES + Number(file.readBigUInt64LE());
  const header: Header = JSON.parse(file.toString("utf8", HEADER_LENGTH_BYTES, dataStart));
  return {
    has: (name: string): boolean => name in header,
    get(name: string): Weight {
      const entry = header[name];
      if (entry?.dtype !== "F32") throw new Error(`the weights hold no float tensor "${name}"`);
      const [from, to] = entry.data_offsets;
      // A copy, because a tensor need not start at a multiple of four.
      const bytes = new Uint8Array(file.subarray(dataStart + from, dataStart + to));
      return { shape: entry.shape, values: new Float32Array(bytes.buffer) };
    },
  };
}
