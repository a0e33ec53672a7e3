import type { Command } from "commander";

export const serveCommands: Command[] = [];
