import { z } from "zod";
import { userId } from "../domain/input.js";
import type { Item } from "../domain/item.js";
import type { Engine } from "../engine/engine.js";

export const historyInput = z.strictObject({ userId });

export async function history(_engine: Engine, _input: z.output<typeof historyInput>): Promise<{ results: Item[] }> {
  throw new Error("history is not built yet");
}
