import { z } from "zod";
import { userId } from "../domain/input.js";
import type { Engine } from "../engine/engine.js";

export const exportInput = z.strictObject({ userId });

export async function exportLines(
  _engine: Engine,
  _input: z.output<typeof exportInput>,
): Promise<AsyncIterable<string>> {
  throw new Error("export is not built yet");
}
