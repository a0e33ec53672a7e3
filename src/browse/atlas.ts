import { z } from "zod";
import { userId } from "../domain/input.js";
import type { Engine } from "../engine/engine.js";

export const atlasInput = z.strictObject({ userId });

export type Atlas = Record<string, never>;

export async function atlas(_engine: Engine, _input: z.output<typeof atlasInput>): Promise<Atlas> {
  throw new Error("atlas is not built yet");
}
