import { z } from "zod";
import type { Engine } from "../engine/engine.js";

export const backupInput = z.strictObject({ path: z.string() });

export type BackupReport = Record<string, never>;

export async function backup(_engine: Engine, _input: z.output<typeof backupInput>): Promise<BackupReport> {
  throw new Error("backup is not built yet");
}
