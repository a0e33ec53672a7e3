import type { Unsaved } from "../domain/records.js";
import type { Chore, JobKey } from "../ports/store.js";

export const EMBED_JOB: JobKey = { task: "embed", lane: "" };
export const INDEX_JOB: JobKey = { task: "index", lane: "" };
export const SUMMARIZE_JOB: JobKey = { task: "summarize", lane: "" };
export const UPKEEP_JOB: JobKey = { task: "upkeep", lane: "" };

export function extractChore(turn: { id: string; conversationId: string }, closes = false): Chore {
  return { task: "extract", lane: turn.conversationId, recordId: turn.id, closes };
}

/** An event has no vector of its own: its turns and entries stand for it. */
export function embedChores(records: readonly Unsaved[]): Chore[] {
  return records.flatMap((record) =>
    "text" in record && record.kind !== "event" ? { ...EMBED_JOB, recordId: record.id } : [],
  );
}

/** The work that is owed on new records. */
export function choresFor(records: readonly Unsaved[]): Chore[] {
  return [
    ...records.flatMap((record) => (record.kind === "turn" ? extractChore(record) : [])),
    ...embedChores(records),
  ];
}
