import { z } from "zod";
import type { Engine } from "../engine/engine.js";
import type { JobRunner } from "../worker/job-runner.js";

export const reindexInput = z.strictObject({});

export type ReindexReport = Record<string, never>;

export async function reindex(
  _engine: Engine,
  _runner: JobRunner,
  _input: z.output<typeof reindexInput>,
): Promise<ReindexReport> {
  throw new Error("reindex is not built yet");
}
