import { z } from "zod";
import { userId } from "../domain/input.js";
import type { Engine } from "../engine/engine.js";
import type { JobRunner } from "../worker/job-runner.js";

export const rebuildInput = z.strictObject({ userId });

export type RebuildReport = Record<string, never>;

export async function rebuild(
  _engine: Engine,
  _runner: JobRunner,
  _input: z.output<typeof rebuildInput>,
): Promise<RebuildReport> {
  throw new Error("rebuild is not built yet");
}
