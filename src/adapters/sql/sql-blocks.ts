import { crc32 } from "node:zlib";
import type { MemoryRecord } from "../../domain/records.js";
import { BLOCK_SEQS, type BlockKey, type BlockStore, type BlockVectors, blockOf } from "../../ports/block-store.js";
import type { Clock } from "../../ports/clock.js";
import type { Version } from "../../ports/store.js";
import type { Database, Sql } from "./database.js";
import { REVISIONS_LOGGED } from "./removal-log.js";
import { passagesIn, selectRecords, VERSION } from "./rows.js";
import { UserWrite } from "./user-write.js";

type Part = "records" | "vectors";

interface VectorRow {
  seq: number;
  passages: number;
  data: Uint8Array;
}

/**
 * SQLite keeps up to a page of a long row among its neighbours, and leaves copies of that when it moves rows. The
 * rest lies in pages that never move and are zeroed on deletion. So a copy starts with a page of nothing.
 */
export const BLANK_BYTES = 4096;
/** A block of huge messages is not worth a row that a database may refuse. */
const COPY_BYTES_MAX = 64 * 2 ** 20;
const COUNT_BYTES = 4;
/** For each row: its record's place in the block's stretch, and its scale. */
const HEAD_BYTES = 6;
const COPY = "FROM eventmem_blocks WHERE user_id = ? AND number = ? AND part = ? AND made_by = ?";

/** It names the layout of `joinVectors` too, so change it with that. */
function vectorsMadeBy(fingerprint: string): string {
  return `heads, then values ${fingerprint}`;
}

function seqsOf({ number }: BlockKey): [first: number, last: number] {
  return [number * BLOCK_SEQS, (number + 1) * BLOCK_SEQS - 1];
}

function vectorRows(sql: Pick<Sql, "all">, block: BlockKey, fingerprint: string): Promise<VectorRow[]> {
  return sql.all<VectorRow>(
    `SELECT record.seq, vector.passages, vector.data FROM eventmem_records record CROSS JOIN eventmem_vectors vector
     WHERE record.user_id = ? AND record.seq BETWEEN ? AND ?
     AND vector.user_id = record.user_id AND vector.record_id = record.id AND vector.fingerprint = ? ORDER BY record.seq`,
    block.userId,
    ...seqsOf(block),
    fingerprint,
  );
}

/** The number of rows, a head for each, and then all the values, so that a reader can search them where they lie. */
function joinVectors(records: readonly VectorRow[]): Buffer {
  const rows = records.flatMap(({ seq, ...row }) => passagesIn(row).map((vector) => ({ seq, ...vector })));
  const heads = Buffer.alloc(COUNT_BYTES + rows.length * HEAD_BYTES);
  heads.writeUInt32LE(rows.length);
  for (const [row, { seq, scale }] of rows.entries()) {
    heads.writeUInt16LE(seq % BLOCK_SEQS, COUNT_BYTES + row * HEAD_BYTES);
    heads.writeFloatLE(scale, COUNT_BYTES + row * HEAD_BYTES + 2);
  }
  return Buffer.concat([
    heads,
    ...rows.map(({ values }) => new Uint8Array(values.buffer, values.byteOffset, values.length)),
  ]);
}

function splitVectors({ buffer, byteOffset, length }: Uint8Array, firstSeq: number): Omit<BlockVectors, "isCopy"> {
  const heads = new DataView(buffer, byteOffset, length);
  const scales = new Float32Array(heads.getUint32(0, true));
  const seqs: number[] = [];
  let at = COUNT_BYTES;
  for (; seqs.length < scales.length; at += HEAD_BYTES) {
    scales[seqs.length] = heads.getFloat32(at + 2, true);
    seqs.push(firstSeq + heads.getUint16(at, true));
  }
  return { seqs, scales, values: new Int8Array(buffer, byteOffset + at, length - at) };
}

async function writeCopy(sql: Sql, block: BlockKey, part: Part, madeBy: string, bytes: Uint8Array): Promise<void> {
  if (bytes.length > COPY_BYTES_MAX) return;
  const key = [block.userId, block.number, part];
  await sql.run("DELETE FROM eventmem_blocks WHERE user_id = ? AND number = ? AND part = ?", ...key);
  const data = Buffer.concat([Buffer.alloc(BLANK_BYTES), bytes]);
  await sql.run("INSERT INTO eventmem_blocks VALUES (?, ?, ?, ?, ?, ?)", ...key, madeBy, crc32(data), data);
}

async function hasChangedSince({ sql, userId, version }: UserWrite, block: BlockKey, since: Version): Promise<boolean> {
  if (version.epoch !== since.epoch || version.revision < since.revision) return true;
  const removals = await sql.all(
    `SELECT 1 FROM eventmem_removals
     WHERE user_id = ? AND revision > ? AND (seq BETWEEN ? AND ? OR revision > ?) LIMIT 1`,
    userId,
    since.revision,
    ...seqsOf(block),
    since.revision + REVISIONS_LOGGED,
  );
  return removals.length > 0;
}

/** Part of the change that removes or overwrites these records. */
export async function dropCopies({ sql, userId }: UserWrite, seqs: readonly number[]): Promise<void> {
  for (const number of new Set(seqs.map(blockOf)))
    await sql.run("DELETE FROM eventmem_blocks WHERE user_id = ? AND number = ?", userId, number);
}

/** Part of the change that writes these records' vectors. */
export async function dropVectorCopies({ sql, userId }: UserWrite, recordIds: readonly string[]): Promise<void> {
  await sql.run(
    `DELETE FROM eventmem_blocks WHERE user_id = ? AND part = 'vectors'
     AND number IN (SELECT seq / ${BLOCK_SEQS} FROM eventmem_records WHERE user_id = ? AND id IN (?))`,
    userId,
    userId,
    recordIds,
  );
}

export class SqlBlocks implements BlockStore {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async version(userId: string): Promise<Version | undefined> {
    return (await this.database.all<Version>(VERSION, userId))[0];
  }

  records(block: BlockKey, { revision }: Version): Promise<MemoryRecord[]> {
    const [first, last] = seqsOf(block);
    return this.database.snapshot((sql) =>
      selectRecords(sql, block.userId, "seq BETWEEN ? AND ? ORDER BY seq", first, Math.min(last, revision)),
    );
  }

  copy(block: BlockKey, madeBy: string): Promise<Uint8Array | undefined> {
    return this.#readCopy(block, "records", madeBy);
  }

  async hasCopy({ userId, number }: BlockKey, madeBy: string): Promise<boolean> {
    return (await this.database.all(`SELECT 1 ${COPY}`, userId, number, "records", madeBy)).length > 0;
  }

  putCopy(block: BlockKey, { madeBy, bytes, readAt }: Parameters<BlockStore["putCopy"]>[1]): Promise<void> {
    return this.#locked(block, async (write) => {
      if (!(await hasChangedSince(write, block, readAt))) await writeCopy(write.sql, block, "records", madeBy, bytes);
    });
  }

  async vectors(block: BlockKey, fingerprint: string): Promise<BlockVectors> {
    const copy = await this.#readCopy(block, "vectors", vectorsMadeBy(fingerprint));
    const bytes = copy ?? joinVectors(await vectorRows(this.database, block, fingerprint));
    return { isCopy: copy !== undefined, ...splitVectors(bytes, seqsOf(block)[0]) };
  }

  copyVectors(block: BlockKey, fingerprint: string): Promise<void> {
    return this.#locked(block, async ({ sql }) => {
      const rows = await vectorRows(sql, block, fingerprint);
      if (rows.length > 0) await writeCopy(sql, block, "vectors", vectorsMadeBy(fingerprint), joinVectors(rows));
    });
  }

  async #readCopy({ userId, number }: BlockKey, part: Part, madeBy: string): Promise<Uint8Array | undefined> {
    const [row] = await this.database.all<{ checksum: number; data: Uint8Array }>(
      `SELECT checksum, data ${COPY}`,
      userId,
      number,
      part,
      madeBy,
    );
    return row && crc32(row.data) === row.checksum ? row.data.subarray(BLANK_BYTES) : undefined;
  }

  #locked({ userId }: BlockKey, step: (write: UserWrite) => Promise<void>): Promise<void> {
    const { database, clock } = this;
    return database.transaction(
      async (sql) => {
        const write = await UserWrite.lock(sql, database.dialect, userId, clock.now());
        await step(write);
        await write.save();
      },
      { userId },
    );
  }
}
