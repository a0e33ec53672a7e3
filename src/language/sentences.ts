import { withoutCodeBlocks } from "./code.js";
import { wordSet } from "./word-set.js";

const LIST_MARKER = /^(?:[-*•+]|\d{1,3}[.)]) +/;
/** A line break after a long line and before a small letter is only wrapping. */
const WRAPPED = /\n(?<=[^\n]{59}[a-z,]\n)(?=[a-z])/g;
const ENDING = /[.!?…؟।]+["'”’)\]*]*|[。！？]+[」』”）]*|[\u2600-\u27bf\udc00-\udfff]\ufe0f?(?= [A-Z])|["“”]/g;
const TITLES = wordSet("capt cf col dr e.g eg fr gen i.e ie lt mr mrs ms mt mx prof rev sgt sr sra st vs z.b");
/** These may also end a sentence, which a capital after them shows. */
const ABBREVIATIONS = wordSet(`
  a.m approx apr apt aug ave co corp dec dept est etc feb fig ft inc jan jr jul jun lb lbs ltd min nov oct oz p.m ph.d rd
  sep sept u.k u.s vol`);
const QUOTATION_MAX_CHARS = 400;

function isAbbreviation(line: string, dot: number): boolean {
  const word = /[A-Za-z.]*$/.exec(line.slice(Math.max(0, dot - 8), dot))?.[0] ?? "";
  const next = line.charAt(dot + 2);
  if (TITLES.has(word.toLowerCase())) return true;
  if (/^(?:[A-Z]\.)*[A-HJ-Z]$/.test(word))
    return !/^(?:I|It|The|We|My|He|She|They)\b/.test(line.slice(dot + 2, dot + 8));
  if (word.toLowerCase() === "no") return /\d/.test(next);
  return ABBREVIATIONS.has(word.toLowerCase()) && !/[A-Z]/.test(next);
}

function endsSentence(line: string, mark: string, at: number): boolean {
  if (/^[。！？]/.test(mark)) return true;
  const end = at + mark.length;
  if (line[end] !== " " || /^["“”]$/.test(mark)) return false;
  if (mark === ".") return !isAbbreviation(line, at);
  const mayRunOn = /\.\.|…|["'”’)]/.test(mark);
  return !(mayRunOn && /[a-z]/.test(line.charAt(end + 1)));
}

/** Where a quotation that opens here closes. Its sentences are not the speaker's own, so they stay with their frame. */
function quotationEnd(line: string, at: number): number {
  if (at > 0 && !/[\s(:]/.test(line.charAt(at - 1))) return 0;
  const length = line.slice(at + 1, at + QUOTATION_MAX_CHARS).search(/["”]/);
  return length < 0 ? 0 : at + 1 + length;
}

function splitLine(line: string): string[] {
  const found: string[] = [];
  let start = 0;
  let quotedUntil = 0;
  ENDING.lastIndex = 0;
  for (let match = ENDING.exec(line); match; match = ENDING.exec(line)) {
    const end = match.index + match[0].length;
    if (end <= quotedUntil) continue;
    if (match[0] === '"' || match[0] === "“") quotedUntil = quotationEnd(line, match.index);
    if (!endsSentence(line, match[0], match.index)) continue;
    found.push(line.slice(start, end).trim());
    start = end;
  }
  found.push(line.slice(start).trim());
  return found;
}

/** The sentences of a text, in any script, without code blocks and list markers. A line break also ends one. */
export function sentences(text: string): string[] {
  const found: string[] = [];
  for (const line of withoutCodeBlocks(text).replace(WRAPPED, " ").split("\n")) {
    for (const sentence of splitLine(line.trim().replace(LIST_MARKER, ""))) if (sentence !== "") found.push(sentence);
  }
  return found;
}
