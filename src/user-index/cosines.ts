import { readShipped } from "../domain/package-file.js";
import type { PackedVector } from "../domain/vector.js";

/** The dimensions that the kernel takes in one step. */
const STEP = 32;
/** Rows are copied in a block at a time, which stays in the processor's cache until it is scanned. */
const BLOCK_BYTES = 64 * 1024;
const PAGE_BYTES = 64 * 1024;

/** Its source is scripts/cosines-kernel.mjs. */
interface Kernel {
  memory: { buffer: ArrayBuffer; grow(pages: number): void };
  scan(row: number, dimensions: number, scale: number, out: number, end: number): void;
}

/** Node has this global, but its types come only with those of the browser. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernel };
};

/** One for the process. It holds no table, so a table is freed like any other object. */
let kernel: Kernel | undefined;

function kernelWithRoom(bytes: number): Kernel {
  kernel ??= new WebAssembly.Instance(new WebAssembly.Module(readShipped("data/cosines.wasm"))).exports;
  const lacking = bytes - kernel.memory.buffer.byteLength;
  if (lacking > 0) kernel.memory.grow(Math.ceil(lacking / PAGE_BYTES));
  return kernel;
}

/** The query's cosine with each of the rows, which lie end to end in slabs. The next call overwrites the result. */
export function cosines(query: PackedVector, slabs: readonly Int8Array[], scales: Float32Array): Float32Array {
  const dimensions = query.values.length;
  const blockRows = Math.ceil(BLOCK_BYTES / dimensions);
  const padded = Math.ceil(dimensions / STEP) * STEP;
  const blockAt = padded * 2;
  const outAt = blockAt + blockRows * padded;
  const { memory, scan } = kernelWithRoom(outAt + scales.byteLength);
  new Int16Array(memory.buffer, 0, padded).fill(0).set(query.values);
  const block = new Int8Array(memory.buffer, blockAt);
  const out = new Float32Array(memory.buffer, outAt, scales.length);
  out.set(scales);
  let first = 0;
  for (const slab of slabs) {
    for (let at = 0; at < slab.length; at += blockRows * dimensions) {
      const rows = slab.subarray(at, at + blockRows * dimensions);
      const end = first + rows.length / dimensions;
      block.set(rows);
      scan(blockAt, dimensions, query.scale, outAt + first * 4, outAt + end * 4);
      first = end;
    }
  }
  return out;
}
