import { z } from "zod";
import { userId } from "../domain/input.js";
import type { Engine } from "../engine/engine.js";

export const curateInput = z.strictObject({ userId });

export type CurationPlan = Record<string, never>;

export async function curate(_engine: Engine, _input: z.output<typeof curateInput>): Promise<CurationPlan> {
  throw new Error("curate is not built yet");
}
