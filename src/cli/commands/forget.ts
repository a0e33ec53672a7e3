import type { Command } from "commander";

export const forgetCommands: Command[] = [];
