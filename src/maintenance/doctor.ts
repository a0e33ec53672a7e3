import { z } from "zod";
import type { Engine } from "../engine/engine.js";

export const doctorInput = z.strictObject({});

export type Diagnosis = Record<string, never>;

export async function doctor(_engine: Engine, _input: z.output<typeof doctorInput>): Promise<Diagnosis> {
  throw new Error("doctor is not built yet");
}
