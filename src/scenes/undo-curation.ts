import { z } from "zod";
import { userId } from "../domain/input.js";
import type { Engine } from "../engine/engine.js";

export const undoCurationInput = z.strictObject({ userId });

export type UndoneCuration = Record<string, never>;

export async function undoCuration(
  _engine: Engine,
  _input: z.output<typeof undoCurationInput>,
): Promise<UndoneCuration> {
  throw new Error("undoCuration is not built yet");
}
