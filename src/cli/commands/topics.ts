import type { Command } from "commander";

export const topicCommands: Command[] = [];
