import { z } from "zod";
import { userId } from "../domain/input.js";
import type { Engine } from "../engine/engine.js";

export const conflictsInput = z.strictObject({ userId });

export type Conflicts = Record<string, never>;

export async function conflicts(_engine: Engine, _input: z.output<typeof conflictsInput>): Promise<Conflicts> {
  throw new Error("conflicts is not built yet");
}
