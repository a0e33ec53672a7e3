import type { Command } from "commander";

export const locomoCommands: Command[] = [];
