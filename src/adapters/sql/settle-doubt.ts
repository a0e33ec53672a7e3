import { setTimeout as sleep } from "node:timers/promises";
import { MemoryError } from "../../domain/memory-error.js";
import type { Change } from "../../ports/store.js";
import type { CommitInDoubt, Database } from "./database.js";
import { UserWrite } from "./user-write.js";

/** Long enough for a server to restart. */
const PATIENCE_MS = 5000;
const RETRY_MS = 250;

/** The user's lock waits for the transaction in doubt, so what is counted under it is final. */
function countStored(database: Database, userId: string, ids: string[]): Promise<number | undefined> {
  return database.transaction(async (sql) => {
    const write = await UserWrite.lock(sql, database.dialect, userId, 0);
    const statement = "SELECT COUNT(*) AS count FROM eventmem_records WHERE user_id = ? AND id IN (?)";
    const [stored] = await sql.all<{ count: number }>(statement, userId, ids);
    await write.save();
    return stored?.count;
  });
}

/**
 * Resolves if a change whose commit went unanswered was stored after all, which its new records show. A caller who
 * was told otherwise would send the turns again, and those with no id would be doubled.
 */
export async function settleDoubt(
  database: Database,
  userId: string,
  change: Change | undefined,
  doubt: CommitInDoubt,
): Promise<void> {
  if (!change) return;
  if (!change.put?.length || change.remove?.length) throw doubt;
  const ids = change.put.map(({ id }) => id);
  for (const end = performance.now() + PATIENCE_MS; performance.now() < end; await sleep(RETRY_MS)) {
    const stored = await countStored(database, userId, ids).catch(() => undefined);
    if (stored === ids.length) return;
    if (stored === undefined) continue;
    throw new MemoryError({
      code: "STORE_UNAVAILABLE",
      problem: `The connection to ${database.label} broke, and nothing was stored.`,
      remedy: "Try again.",
      retryable: true,
    });
  }
  throw doubt;
}
