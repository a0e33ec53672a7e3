import { defuseFrameTags } from "../../domain/context-frame.js";
import type { DateRange, Recallable, Turn } from "../../domain/records.js";
import { localDate, momentSaid } from "../../domain/time.js";

const DATE_NOTES_MAX = 3;
const LINE_AFTER_A_BREAK = /(?<=[\n\r\v\f\u0085\u2028\u2029])[^\n\r\v\f\u0085\u2028\u2029]+/g;
const HEADING_OR_LABEL = /^\s*(?:#+\s*(?:\d{4}-\d\d-\d\d|undated)|\((?:fact|relation|note|event|summary)\b)/i;
const SPEAKER_PREFIX = /^\s*([^:]{1,512}):/;
const ROLES = new Set(["user", "assistant", "system"]);

/** What to say of one record. */
export interface Quote {
  record: Recallable;
  /** The part to quote, where that is not all of it. */
  excerpt?: string;
  outdated: boolean;
  /** Why it is in the context. */
  reason: string;
}

/** The user's known speakers, in lower case. */
export interface Speakers {
  has(name: string): boolean;
}

/** Stands above everything that was said on one day of the speaker's calendar. */
export function headingOf(record: Recallable): string {
  const said = momentSaid(record);
  return `# ${said ? localDate(said) : "undated"}`;
}

function imitatesFormat(line: string, speakers: Speakers): boolean {
  const name = SPEAKER_PREFIX.exec(line)?.[1]?.trim().toLowerCase() ?? "";
  return HEADING_OR_LABEL.test(line) || ROLES.has(name) || speakers.has(name);
}

/** Verbatim, except that no line of it can pass for one of ours. */
function asQuoted(text: string, speakers: Speakers): string {
  return text.replace(LINE_AFTER_A_BREAK, (line) => (imitatesFormat(line, speakers) ? `> ${line}` : line));
}

function rangeText({ from, to }: DateRange): string {
  if (from === to) return from;
  const year = from.slice(0, 4);
  if (from === `${year}-01-01` && to === `${year}-12-31`) return year;
  const month = from.slice(0, 7);
  const isLastOfMonth = new Date(Date.parse(to) + 86_400_000).getUTCDate() === 1;
  return from === `${month}-01` && to.startsWith(month) && isLastOfMonth ? month : `${from} to ${to}`;
}

/** A phrase needs no note if it spells its year out, or means the day of the heading. */
function dateNotes(turn: Turn, quoted: string): string[] {
  if (!turn.dates) return [];
  const heading = headingOf(turn);
  const notes = turn.dates
    .filter(({ phrase, from }) => quoted.includes(phrase) && !phrase.includes(from.slice(0, 4)))
    .filter((mention) => !heading.endsWith(` ${rangeText(mention)}`))
    .map((mention) => `${mention.phrase} = ${rangeText(mention)}`);
  return [...new Set(notes)].slice(0, DATE_NOTES_MAX);
}

function labelOf(record: Recallable): string {
  // A name cannot open a heading or a label, nor with "/" join the token that ends the line before.
  if (record.kind === "turn")
    return `${record.speaker
      .replace(/[\s\u0085]+/g, " ")
      .trim()
      .replace(/^[#(/]/, "\\$&")}:`;
  if (record.madeBy !== "user") return `(${record.kind})`;
  return "(note)";
}

function notesOf({ record, excerpt, outdated }: Quote): string[] {
  const marks = [...(excerpt === undefined ? [] : ["excerpt"]), ...(outdated ? ["outdated"] : [])];
  if (record.kind === "turn") return [...dateNotes(record, excerpt ?? record.text), ...marks];
  return record.occurredAt ? [rangeText(record.occurredAt), ...marks] : marks;
}

function withEllipses(whole: string, excerpt: string): string {
  return `${whole.trimStart().startsWith(excerpt) ? "" : "… "}${excerpt}${whole.trimEnd().endsWith(excerpt) ? "" : " …"}`;
}

/** One record as a context shows it. */
export function lineOf(quote: Quote, speakers: Speakers): string {
  const { record, excerpt } = quote;
  const text = excerpt === undefined ? record.text : withEllipses(record.text, excerpt);
  const notes = notesOf(quote);
  const said = notes.length === 0 ? text : `${text} [${notes.join("; ")}]`;
  return defuseFrameTags(`${labelOf(record)} ${asQuoted(said, speakers)}`);
}
