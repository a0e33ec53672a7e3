import type { Engine } from "../engine/engine.js";
import type { JobRun } from "../engine/job.js";
import { expireOld } from "../forget/retention.js";
import { tendScenes } from "../scenes/tend-scenes.js";

/** A user's slow chores: retention, then clustering and curation of what is left. */
export async function runUpkeep(engine: Engine, run: JobRun): Promise<number | undefined> {
  const dueTimes = [await expireOld(engine, run), await tendScenes(engine, run)].filter((dueAt) => dueAt !== undefined);
  return dueTimes.length > 0 ? Math.min(...dueTimes) : undefined;
}
