import { z } from "zod";
import { userId } from "../domain/input.js";
import type { Item } from "../domain/item.js";
import type { Engine } from "../engine/engine.js";
import type { JobRunner } from "../worker/job-runner.js";

export const endConversationInput = z.strictObject({ userId });

export async function endConversation(
  _engine: Engine,
  _runner: JobRunner,
  _input: z.output<typeof endConversationInput>,
): Promise<{ summaries: Item[] }> {
  throw new Error("endConversation is not built yet");
}
