import { stripVTControlCharacters, styleText } from "node:util";
import { format } from "date-fns/format";
import { parseISO } from "date-fns/parseISO";
import type { Item } from "../../src/index.js";

const WIDTH = Math.min(process.stdout.columns || 100, 100);
const DATE_WIDTH = "28 Jul 2025".length;

function styled(style: "bold" | "dim" | "cyan", text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

export function dim(text: string): string {
  return styled("dim", text);
}

/** Prints text after a label, with its further lines indented to match. */
function wrapped(label: string, text: string): void {
  const indent = stripVTControlCharacters(label).length;
  const rows: string[] = [];
  for (const word of text.split(" ")) {
    const longer = `${rows.at(-1)} ${word}`;
    if (rows.length > 0 && indent + stripVTControlCharacters(longer).length <= WIDTH) rows[rows.length - 1] = longer;
    else rows.push(word);
  }
  console.log(label + rows.join(`\n${" ".repeat(indent)}`));
}

export function heading(text: string): void {
  console.log(`\n${styled("bold", text)}`);
}

export function line(text: string): void {
  wrapped("  ", text);
}

export function question(text: string): void {
  line(styled("cyan", text));
}

export function dated({ saidAt }: Item, text: string): void {
  const day = saidAt ? format(parseISO(saidAt.slice(0, 10)), "d MMM yyyy") : "";
  wrapped(`  ${dim(day.padStart(DATE_WIDTH))}  `, text);
}
