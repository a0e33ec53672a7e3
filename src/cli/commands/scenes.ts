import type { Command } from "commander";

export const sceneCommands: Command[] = [];
