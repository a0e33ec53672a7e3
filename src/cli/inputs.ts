import { readFileSync } from "node:fs";
import { text as readAll } from "node:stream/consumers";
import type { Command } from "commander";
import { invalidInput, messageOf } from "../domain/memory-error.js";

/** The words of a `<text...>` argument, or standard input for "-". */
export async function readText(words: string[], command: Command): Promise<string> {
  const text = words.join(" ") === "-" ? (await readAll(process.stdin)).trimEnd() : words.join(" ");
  if (text.trim() === "") command.error("error: the text is empty");
  return text;
}

/** The parser's own message quotes the text around a fault, which may be a key or a conversation. */
function causeOf(error: unknown): string {
  if (!(error instanceof SyntaxError)) return messageOf(error);
  return `it is not valid JSON in UTF-8${/ at position \d+/.exec(error.message)?.[0] ?? ""}`;
}

/** `name` is what a message calls the file. */
export function readJsonObject(path: string, name: string, remedy: string): Record<string, unknown> {
  try {
    const json = JSON.parse(new TextDecoder().decode(readFileSync(path)));
    if (json?.constructor !== Object) throw new Error("it holds no JSON object");
    return json;
  } catch (error) {
    throw invalidInput(`The ${name} ${path} cannot be read: ${causeOf(error)}.`, remedy);
  }
}
