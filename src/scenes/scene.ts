import { z } from "zod";
import { userId } from "../domain/input.js";
import type { Engine } from "../engine/engine.js";

export const sceneInput = z.strictObject({ query: z.string(), userId });

export type SceneResult = Record<string, never>;

export async function scene(_engine: Engine, _input: z.output<typeof sceneInput>): Promise<SceneResult> {
  throw new Error("scene is not built yet");
}
