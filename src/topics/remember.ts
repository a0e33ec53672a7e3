import { z } from "zod";
import { userId } from "../domain/input.js";
import type { Item } from "../domain/item.js";
import type { Engine } from "../engine/engine.js";

export const rememberInput = z.strictObject({ text: z.string(), userId });

export async function remember(_engine: Engine, _input: z.output<typeof rememberInput>): Promise<Item> {
  throw new Error("remember is not built yet");
}
