import type { Engine } from "../engine/engine.js";
import type { JobRun } from "../engine/job.js";

export async function tendScenes(_engine: Engine, _run: JobRun): Promise<number | undefined> {
  return undefined;
}
