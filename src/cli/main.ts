#!/usr/bin/env node
import { CommanderError } from "commander";
import { messageOf } from "../domain/memory-error.js";
import { forTerminal } from "./output.js";
import { buildProgram } from "./program.js";

const FAILED = 1;
const WRONG_USAGE = 2;

// A reader such as `head` may leave early, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : FAILED));

try {
  await buildProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  else {
    const { code } = error as { code?: string };
    process.stderr.write(`eventmem: ${forTerminal(messageOf(error))}${code ? ` [${code}]` : ""}\n`);
    process.exitCode = FAILED;
  }
}
