import { z } from "zod";
import { userId } from "../domain/input.js";
import type { Engine } from "../engine/engine.js";

export const describeTopicInput = z.strictObject({ topic: z.string(), userId });

export async function describeTopic(_engine: Engine, _input: z.output<typeof describeTopicInput>): Promise<void> {
  throw new Error("describeTopic is not built yet");
}
