import { Option } from "commander";
import type { Logger } from "pino";
import type { Access } from "./session.js";

export function logLevelOption(help: string): Option {
  return new Option("--log-level <level>", help)
    .choices(["debug", "info", "warn", "silent"])
    .default("info")
    .env("EVENTMEM_LOG_LEVEL");
}

/** For a command that runs the worker until it is stopped, with JSON logs on standard error. */
export async function serviceAccess(level: string): Promise<Access & { logger: Logger }> {
  const { pino, destination } = await import("pino");
  const logger = pino({ level, name: "eventmem" }, destination({ dest: 2, sync: true }));
  // The logger is told of each problem already, and nothing but JSON lines may share its stream.
  return { create: true, worker: true, logger, onError: undefined };
}
