import { z } from "zod";
import { userId } from "../domain/input.js";
import type { Engine } from "../engine/engine.js";

export const forgetInput = z.strictObject({ userId });

export type ForgetReceipt = Record<string, never>;

export async function forget(_engine: Engine, _input: z.output<typeof forgetInput>): Promise<ForgetReceipt> {
  throw new Error("forget is not built yet");
}
