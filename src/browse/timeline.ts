import { z } from "zod";
import { userId } from "../domain/input.js";
import type { Item } from "../domain/item.js";
import type { Engine } from "../engine/engine.js";
import type { Page } from "./list.js";

export const timelineInput = z.strictObject({ userId });

export async function timeline(_engine: Engine, _input: z.output<typeof timelineInput>): Promise<Page<Item>> {
  throw new Error("timeline is not built yet");
}
