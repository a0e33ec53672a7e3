import type { Command } from "commander";

export const shellCommands: Command[] = [];
