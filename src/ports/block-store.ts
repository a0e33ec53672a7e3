import type { MemoryRecord } from "../domain/records.js";

/** How far a reader has got. Every write raises the revision. With another epoch, nothing that it holds is good. */
export interface Version {
  epoch: string;
  revision: number;
}

/** A block is the records whose `seq` lies in one stretch of this length, so every process cuts the same ones. */
export const BLOCK_SEQS = 2048;

export function blockOf(seq: number): number {
  return Math.floor(seq / BLOCK_SEQS);
}

/** How many of a user's blocks can get no more records. */
export function fullBlocks({ revision }: Version): number {
  return blockOf(revision + 1);
}

export interface BlockKey {
  userId: string;
  number: number;
}

/** A row for each passage, in order of arrival. The caller may keep the arrays, and write to them. */
export interface BlockVectors {
  /** They came from a copy. */
  isCopy: boolean;
  /** Of each row's record. */
  seqs: number[];
  scales: Float32Array;
  /** The rows, end to end. */
  values: Int8Array;
}

/**
 * Reads a user a block at a time, and keeps packed copies of full blocks. The change that alters a block deletes its
 * copies, so a copy is always current. One that is damaged, or that something else has made, counts as absent.
 */
export interface BlockStore {
  /** `undefined` for a user with nothing stored. */
  version(userId: string): Promise<Version | undefined>;
  /** From the rows, in order of arrival, and none that came after the version. */
  records(block: BlockKey, upTo: Version): Promise<MemoryRecord[]>;
  copy(block: BlockKey, madeBy: string): Promise<Uint8Array | undefined>;
  /** It does not read the copy, so one that is damaged counts too. */
  hasCopy(block: BlockKey, madeBy: string): Promise<boolean>;
  /** Stores nothing if the block has changed since the version at which it was read. */
  putCopy(block: BlockKey, copy: { madeBy: string; bytes: Uint8Array; readAt: Version }): Promise<void>;
  vectors(block: BlockKey, fingerprint: string): Promise<BlockVectors>;
  /** Makes the copy of a block's vectors, as they are now. */
  copyVectors(block: BlockKey, fingerprint: string): Promise<void>;
}
