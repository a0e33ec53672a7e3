// Prints docs/cli.md from the command's real help: npm run docs:cli
import { buildProgram } from "../dist/src/cli/program.js";

const program = buildProgram();
const COMMON = /\nCommon options:\n.*?(?=\n\n|$(?![\s\S]))\n?/s;

function helpOf(command) {
  return command.configureHelp({ helpWidth: 110 }).helpInformation();
}

function fenced(text) {
  return `\`\`\`text\n${text.trim()}\n\`\`\``;
}

const sections = program.commands.map(
  (command) => `## ${command.name()}\n\n${fenced(helpOf(command).replace(COMMON, ""))}`,
);

console.log(
  [
    "# Command line",
    "This page is the command's own help, written by `npm run docs:cli`.",
    '`--json` prints the SDK\'s result alone on standard output; progress and warnings go to standard error. The exit status is 0 for done, 1 for failed and 2 for wrong usage; `hook` never exits with 2, which Claude Code reads as "block". Commands that only read start no worker and create no store.',
    fenced(helpOf(program)),
    "## Common options",
    "Every command takes these after its name. A flag wins over its variable, and both win over the config file.",
    fenced(helpOf(program.commands[0]).match(COMMON)[0]),
    ...sections,
  ].join("\n\n"),
);
