// Looks into a store from outside, as the product's own reads might hide what it has failed to erase.
import { existsSync, readFileSync } from "node:fs";
import Database from "better-sqlite3";
import { BLANK_BYTES } from "../../src/adapters/sql/sql-blocks.js";
import { BLOCK_SEQS } from "../../src/ports/block-store.js";
import { Block } from "../../src/user-index/block.js";
import { query } from "../../test/servers/places.js";

export function isPostgres(store: string): boolean {
  return store.startsWith("postgres:");
}

/** A word that only this number has, and that stemming leaves alone. */
export function wordOf(number: number): string {
  return `zq${String(number).replace(/\d/g, (digit) => "bcdfghjkmn".charAt(Number(digit)))}qx`;
}

export function wordsIn(text: string): Set<string> {
  return new Set(text.match(/zq[b-n]+qx/g));
}

async function run<Row>(store: string, statement: string): Promise<Row[]> {
  if (isPostgres(store)) return query(store, statement);
  const database = new Database(store, { timeout: 30_000 });
  try {
    return database.prepare<[], Row>(statement).all();
  } finally {
    database.close();
  }
}

/**
 * Only a full block of the index is stored, and a small user would never fill one. So this skips each user's
 * revisions to the end of their block, which leaves the gap that records added and removed would leave.
 */
export async function fillBlocks(store: string): Promise<void> {
  const last = `revision / ${BLOCK_SEQS} * ${BLOCK_SEQS} + ${BLOCK_SEQS - 1}`;
  await run(store, `UPDATE eventmem_users SET revision = ${last} RETURNING id`);
}

export async function wordsInRecords(store: string): Promise<Set<string>> {
  const rows = await run<{ body: string }>(store, "SELECT body FROM eventmem_records WHERE body LIKE '%zq%'");
  return wordsIn(rows.map(({ body }) => body).join());
}

/** A copy holds its terms as they are, and its records compressed. */
function textOfCopy(data: Buffer): string {
  const block = new Block(new Uint8Array(data.subarray(BLANK_BYTES)), []);
  return data.toString("latin1") + Array.from({ length: block.size }, (_, place) => block.pages.lineAt(place)).join();
}

export async function wordsInIndex(store: string): Promise<Set<string>> {
  const rows = await run<{ data: Buffer }>(store, "SELECT data FROM eventmem_blocks WHERE part = 'records'");
  return wordsIn(rows.map(({ data }) => textOfCopy(data)).join());
}

/** No connection of this process may be open, as closing the file here would release its locks. */
export function wordsInFiles(store: string): Set<string> {
  const files = isPostgres(store) ? [] : [store, `${store}-wal`].filter(existsSync);
  return wordsIn(files.map((file) => readFileSync(file, "latin1")).join());
}
