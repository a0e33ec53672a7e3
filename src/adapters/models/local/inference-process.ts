/** The program that `Inference` starts. It ends when its parent does. */
import { setImmediate } from "node:timers/promises";
import PQueue from "p-queue";
import { messageOf } from "../../../domain/memory-error.js";
import { Bert } from "./bert.js";
import type { InferenceJob, InferenceReply, InferenceRequest } from "./inference.js";

const models = new Map<string, Bert>();
const queue = new PQueue({ concurrency: 1 });
const wanted = new Set<number>();

async function runOne({ model, folder, query }: InferenceJob, text: string): Promise<Float32Array> {
  const bert = models.get(folder) ?? (await Bert.load(model, folder));
  models.set(folder, bert);
  return bert.run(text, query);
}

/** A job queues one text at a time, so jobs take turns and an urgent one waits for a single text at most. */
async function serve(id: number, job: InferenceJob): Promise<InferenceReply> {
  const outputs: Float32Array[] = [];
  try {
    for (const text of job.texts) {
      if (!wanted.has(id)) break;
      const step = async (): Promise<void> => {
        outputs.push(await runOne(job, text));
        // Lets new requests in.
        await setImmediate();
      };
      await queue.add(step, { priority: job.urgent ? 1 : 0 });
    }
    return { id, outputs };
  } catch (error) {
    return { id, failure: messageOf(error) };
  }
}

process.on("message", async ({ id, job }: InferenceRequest) => {
  if (job) {
    wanted.add(id);
    process.send?.(await serve(id, job));
  }
  wanted.delete(id);
});
process.on("disconnect", () => process.exit());
