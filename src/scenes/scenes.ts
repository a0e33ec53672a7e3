import { z } from "zod";
import { userId } from "../domain/input.js";
import type { Engine } from "../engine/engine.js";

export const scenesInput = z.strictObject({ userId });

export type SceneList = Record<string, never>;

export async function scenes(_engine: Engine, _input: z.output<typeof scenesInput>): Promise<SceneList> {
  throw new Error("scenes is not built yet");
}
