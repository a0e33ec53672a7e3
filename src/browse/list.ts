import { z } from "zod";
import { filter, identifier, time, userId } from "../domain/input.js";
import type { Item } from "../domain/item.js";
import { invalidInput } from "../domain/memory-error.js";
import { byTime, ITEM_KINDS, isRecallable, type Recallable } from "../domain/records.js";
import type { Engine } from "../engine/engine.js";
import { inScope, readScope, statementPasses } from "../view/scope.js";
import { toItem } from "../view/to-item.js";

export interface Page<Result> {
  results: Result[];
  /** Pass it back for the next page. Absent on the last. */
  cursor?: string;
}

export const listInput = z.strictObject({
  userId,
  kind: z.enum(ITEM_KINDS),
  conversationId: identifier.optional(),
  from: time.optional().describe("Said at or after this time."),
  to: time.optional().describe("Said at or before this time. A date alone includes its whole day."),
  asOf: time.optional().describe("Only what was known at this time."),
  filter: filter.optional(),
  limit: z.int().min(1).default(100),
  cursor: z.string().optional(),
});

type Position = Pick<Recallable, "saidAt" | "seq">;

/** The cursor is a place in time order, so it stays good while items come and go. */
function readCursor(cursor: string): Position {
  const [, saidAt, seq] = /^(-?\d+)?_(\d+)$/.exec(cursor) ?? [];
  if (!seq)
    throw invalidInput("cursor is not one that this call gave out.", "Pass the cursor of the last page as it is.");
  return { saidAt: saidAt === undefined ? undefined : Number(saidAt), seq: Number(seq) };
}

/** One page of records in time order. */
export function pageOf<R extends Recallable>(
  records: R[],
  { limit, cursor }: { limit: number; cursor?: string },
): Page<R> {
  const after = cursor === undefined ? undefined : readCursor(cursor);
  const rest = records.filter((record) => !after || byTime(record, after) > 0).sort(byTime);
  const last = rest.length > limit ? rest[limit - 1] : undefined;
  return { results: rest.slice(0, limit), ...(last && { cursor: `${last.saidAt ?? ""}_${last.seq}` }) };
}

export async function list({ views, settings }: Engine, input: z.output<typeof listInput>): Promise<Page<Item>> {
  const view = await views.of(input.userId);
  const scope = readScope(input, settings.timeZone);
  const period = readScope({ filter: { from: input.from, to: input.to } }, settings.timeZone);
  const matching = view.records
    .filter(isRecallable)
    .filter((record) => record.kind === input.kind && statementPasses(record, period) && inScope(view, record, scope));
  const page = pageOf(matching, input);
  return { ...page, results: page.results.map((record) => toItem(view, record, scope.asOf)) };
}
