import type { Command } from "commander";

export const operateCommands: Command[] = [];
