import type { MemoryRecord, Unsaved } from "../../domain/records.js";
import type { PackedVector } from "../../domain/vector.js";
import type { RecordVectors } from "../../ports/store.js";
import type { SqlValue } from "./database.js";

export interface RecordRow {
  seq: number;
  body: string;
}

export interface VectorRow {
  record_id: string;
  fingerprint: string;
  passages: number;
  data: Uint8Array;
}

const SCALE_BYTES = 4;

export function recordRow(userId: string, record: Unsaved, seq: number): SqlValue[] {
  const turn = "key" in record ? record : undefined;
  const body = JSON.stringify("seq" in record ? { ...record, seq: undefined } : record);
  return [userId, seq, record.id, record.kind, turn?.conversationId ?? null, turn?.key ?? null, body];
}

export function readRecord<Kind extends MemoryRecord>({ seq, body }: RecordRow): Kind {
  const record = JSON.parse(body) as Kind;
  record.seq = seq;
  return record;
}

/** Each passage is a little-endian float32 scale, then a signed byte for each dimension. */
export function vectorBytes(vectors: readonly PackedVector[]): Buffer {
  const stride = SCALE_BYTES + (vectors[0]?.values.length ?? 0);
  const data = Buffer.allocUnsafe(stride * vectors.length);
  for (const [index, { scale, values }] of vectors.entries()) {
    data.writeFloatLE(scale, index * stride);
    data.set(new Uint8Array(values.buffer, values.byteOffset, values.length), index * stride + SCALE_BYTES);
  }
  return data;
}

export function readVectors({ record_id, fingerprint, passages, data }: VectorRow): RecordVectors {
  const stride = data.length / passages;
  const bytes = new DataView(data.buffer, data.byteOffset, data.length);
  const vectors = Array.from({ length: passages }, (_, index) => ({
    scale: bytes.getFloat32(index * stride, true),
    values: new Int8Array(data.buffer, data.byteOffset + index * stride + SCALE_BYTES, stride - SCALE_BYTES),
  }));
  return { recordId: record_id, fingerprint, vectors };
}
