import { createInterface } from "node:readline";
import { invalidInput, messageOf } from "../../domain/memory-error.js";
import { note, print } from "../output.js";
import { ACTIONS, type Shell } from "./actions.js";

const LEAVE = /^\/?(?:quit|exit)$/i;
const USAGE_WIDTH = 24;

function help(): string {
  const rows = [...ACTIONS].map(([name, { takes, does }]) => `  ${`${name} ${takes}`.padEnd(USAGE_WIDTH)}${does}`);
  return [...rows, `  ${"quit".padEnd(USAGE_WIDTH)}leave; so does Ctrl-D`].join("\n");
}

async function obey(shell: Shell, line: string): Promise<void> {
  const [, word = "", rest = ""] = /^\/?(\S+)\s*(.*)$/s.exec(line) ?? [];
  const name = word.toLowerCase();
  if (name === "help" || name === "?") return print(help());
  const action = ACTIONS.get(name);
  if (!action && /[?？؟]$/.test(line)) return obey(shell, `ask ${line}`);
  if (!action) throw invalidInput("That is not a command.", "Type add <message> to store it, or help for the list.");
  if (rest === "" && action.takes.startsWith("<")) {
    throw invalidInput(`${name} needs more.`, `Type ${name} ${action.takes}.`);
  }
  await action.run(shell, rest);
}

function completions(line: string): [string[], string] {
  return [[...ACTIONS.keys(), "help", "quit"].filter((name) => name.startsWith(line)), line];
}

/** Obeys each line of standard input in turn, and resolves to the number of lines that failed. */
export async function runPrompt(shell: Shell, isInteractive: boolean): Promise<number> {
  const terminal = isInteractive ? { output: process.stderr, completer: completions } : {};
  const lines = createInterface({ input: process.stdin, prompt: "eventmem> ", ...terminal });
  let isOpen = true;
  lines.once("close", () => {
    isOpen = false;
  });
  let failures = 0;
  if (isInteractive) note("Type help for the commands, and quit to leave.");
  lines.prompt();
  for await (const typed of lines) {
    const line = typed.trim();
    if (LEAVE.test(line)) break;
    try {
      if (line !== "") await obey(shell, line);
    } catch (error) {
      failures++;
      note(messageOf(error));
    }
    if (isOpen) lines.prompt();
  }
  lines.close();
  return failures;
}
