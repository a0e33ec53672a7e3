import { z } from "zod";
import { userId } from "../domain/input.js";
import type { Engine } from "../engine/engine.js";

export const topicsInput = z.strictObject({ userId });

export type TopicList = Record<string, never>;

export async function topics(_engine: Engine, _input: z.output<typeof topicsInput>): Promise<TopicList> {
  throw new Error("topics is not built yet");
}
