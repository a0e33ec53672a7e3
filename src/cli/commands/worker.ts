import { once } from "node:events";
import { Command, Option } from "commander";
import type { Progress } from "../../index.js";
import { positiveNumber } from "../flags.js";
import { logLevelOption, serviceAccess } from "../service.js";
import { withSession } from "../session.js";
import { type CommonFlags, memoryOptionsFrom } from "../settings.js";
import { stopSignal } from "../stop-signal.js";

interface WorkerFlags extends CommonFlags {
  concurrency?: number;
  logLevel: string;
}

async function runWorker(flags: WorkerFlags): Promise<void> {
  const service = await serviceAccess(flags.logLevel);
  const { logger } = service;
  const { limits } = memoryOptionsFrom(flags);
  const access = {
    ...service,
    limits: { ...limits, concurrency: flags.concurrency ?? limits?.concurrency },
    onProgress: (progress: Progress): void =>
      logger[progress.stage === "download" ? "debug" : "info"](progress, "progress"),
  };
  await withSession(flags, access, async () => {
    const stop = stopSignal();
    logger.info("worker started");
    await once(stop, "abort");
  });
  logger.info("worker stopped");
}

export const workerCommand = new Command("worker")
  .description("do all users' background work until SIGTERM, with JSON logs on standard error")
  .addOption(
    new Option("--concurrency <count>", "jobs and model calls at one time (default: 4)")
      .argParser(positiveNumber)
      .env("EVENTMEM_CONCURRENCY"),
  )
  .addOption(logLevelOption('"debug" adds a line for each job'))
  .action(runWorker);
