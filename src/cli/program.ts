import { readFileSync } from "node:fs";
import { Command } from "commander";
import { packageFile } from "../domain/package-file.js";
import { addCommand } from "./commands/add.js";
import { getCommand, listCommand, timelineCommand, usersCommand } from "./commands/browse.js";
import { endConversationCommand, rebuildCommand } from "./commands/derive.js";
import { forgetCommands } from "./commands/forget.js";
import { importCommands } from "./commands/import.js";
import { locomoCommands } from "./commands/locomo.js";
import { operateCommands } from "./commands/operate.js";
import { askCommand, recallCommand, searchCommand } from "./commands/recall.js";
import { sceneCommands } from "./commands/scenes.js";
import { serveCommands } from "./commands/serve.js";
import { shellCommands } from "./commands/shell.js";
import { retryCommand, statusCommand } from "./commands/status.js";
import { summarizeCommand } from "./commands/summarize.js";
import { topicCommands } from "./commands/topics.js";
import { withCommonFlags } from "./settings.js";

const GROUPS: Record<string, Command[]> = {
  "Put in:": [...importCommands, addCommand],
  "Find:": [recallCommand, searchCommand, askCommand, listCommand, timelineCommand, getCommand, ...shellCommands],
  "Organise:": [summarizeCommand, endConversationCommand, ...topicCommands, ...sceneCommands, ...forgetCommands],
  "Serve:": serveCommands,
  "Operate:": [statusCommand, retryCommand, usersCommand, rebuildCommand, ...operateCommands, ...locomoCommands],
};

export function buildProgram(): Command {
  const { version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  const program = new Command("eventmem")
    .description("Event-centric memory for conversations: dated, cited evidence within a token budget.")
    .version(version)
    .showHelpAfterError("(add --help for usage)")
    .exitOverride();
  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const command of commands) program.addCommand(withCommonFlags(command.copyInheritedSettings(program)));
  }
  return program;
}
