import { isEntry, type MemoryRecord } from "../../domain/records.js";
import type { Excerpt } from "../../ports/store.js";
import type { Dialect, Sql, SqlParameter } from "./database.js";
import { selectRecords } from "./rows.js";

/** The ids of the records that one needs beside it, to be shown or judged. */
function referencesOf(record: MemoryRecord): string[] {
  if (record.kind === "curation") return record.created;
  const cites = "cites" in record ? record.cites : [];
  return isEntry(record)
    ? cites.concat(record.replaces ?? [], record.alsoReplaces ?? [], record.supersedes ?? [])
    : cites;
}

/** The wanted records, with all that decides whether they are hidden or superseded, in order of arrival. */
export async function readExcerpt(
  sql: Sql,
  { json }: Dialect,
  userId: string,
  wanted: Excerpt,
): Promise<MemoryRecord[]> {
  const found = new Map<string, MemoryRecord>();
  const field = (name: string): string => `(${json("body")} ->> '${name}')`;
  const read = async (condition: string, ...values: SqlParameter[]): Promise<MemoryRecord[]> => {
    const records = await selectRecords(sql, userId, condition, ...values);
    for (const record of records) found.set(record.id, record);
    return records;
  };

  const changes = ["slot", "value", "replaces", "supersedes"].map((name) => `body LIKE '%"${name}":%'`);
  const bearing = await read(`(kind = 'curation' OR kind IN ('fact', 'relation') AND (${changes.join(" OR ")}))`);
  const retired = bearing.flatMap((one) => (one.kind === "curation" ? one.retired : []));
  // Who is who matters only to what replaced what.
  if (bearing.some(isEntry)) {
    await read(
      `seq IN (SELECT MIN(seq) FROM eventmem_records WHERE user_id = ? AND kind IN ('turn', 'expired')
       GROUP BY ${field("speaker")}, ${field("role")}, body LIKE '%"forwardedBy":%')`,
      userId,
    );
  }

  const { ids = [], turnId, kind, first } = wanted;
  await read("id IN (?)", ids);
  if (turnId !== undefined && !found.has(turnId)) {
    await read(`kind = 'turn' AND ${field("turnId")} = (${json("?")} ->> 'turnId')`, JSON.stringify({ turnId }));
  }
  if (kind && first) {
    const direction = first.order === "newest" ? "DESC" : "ASC";
    const saidAt = `COALESCE(CAST(${field("saidAt")} AS DOUBLE PRECISION), ${Number.MIN_SAFE_INTEGER})`;
    await read(
      `kind = ? ORDER BY ${saidAt} ${direction}, seq ${direction} LIMIT ?`,
      kind,
      first.count + retired.length,
    );
  } else if (kind) await read("kind = ?", kind);

  for (let latest = [...found.values()]; latest.length > 0; ) {
    const missing = new Set(latest.flatMap(referencesOf).filter((id) => !found.has(id)));
    latest = await read("id IN (?)", [...missing]);
  }
  return [...found.values()].sort((a, b) => a.seq - b.seq);
}
