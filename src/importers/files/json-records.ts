import { getManyValues, type Many, none } from "stream-chain/defs.js";
import { Assembler } from "stream-json/core/assembler.js";
import { jsonParser, type Token } from "stream-json/core/parser.js";
import { jsonVerifier, type VerifierError } from "stream-json/core/utils/verifier.js";
import { checkConversationLength, type Place, Refusal } from "../conversation.js";
import { fieldsOf, isFields } from "../fields.js";
import type { ExportFile } from "./export-file.js";
import { lines, textChunks } from "./text.js";

export interface JsonRecord {
  /** `undefined` for a line that is not JSON. */
  value: unknown;
  place: Place;
}

/** The library's own types leave out `none`, which marks the end of the input. */
type Feed<Output> = (chunk: string | typeof none) => Output;

/** Paths to the lists that hold a document's conversations, besides the document itself. */
const RECORD_LISTS = [["conversations"], ["chats", "list"], ["left_chats", "list"]];

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Whether a file with these first lines has a value on each line, though some may be broken. */
function isJsonLines([first = "", ...rest]: string[]): boolean {
  if (first.trimStart().startsWith("[")) return rest.length > 0 && parseJson(first) !== undefined;
  if (rest.length === 0 || parseJson(first) !== undefined) return true;
  const opensDocument = /[[{:]$/.test(first.trimEnd()) || rest.some((line) => /^\s*[\]}]/.test(line));
  return !opensDocument && rest.some((line) => isFields(parseJson(line)));
}

/** The records that a value wraps, or else the value itself. */
function unwrapped(value: unknown): unknown[] {
  const lists = RECORD_LISTS.map((path) => path.reduce((inner, key) => fieldsOf(inner)[key], value));
  return lists.some(Array.isArray) ? lists.filter(Array.isArray).flat() : [value];
}

async function* lineRecords(file: ExportFile, isOneLine: boolean): AsyncGenerator<JsonRecord> {
  for await (const { text, line } of lines(file, { live: true })) {
    if (text.trim() === "") continue;
    const parsed = parseJson(text.trim());
    for (const value of isOneLine ? unwrapped(parsed) : [parsed]) yield { value, place: { file: file.path, line } };
  }
}

export function brokenJson(place: Place): Refusal {
  return new Refusal(place, "the JSON is broken or cut short", "Mend it there, or export the file again.");
}

/** The tokenizer does not count lines, so a broken file is read again to find the place. */
async function findBreak(file: ExportFile): Promise<Place> {
  const verify = jsonVerifier({ jsonStreaming: true }) as Feed<unknown>;
  const place: Place = { file: file.path };
  try {
    for await (const chunk of textChunks(file)) verify(chunk);
    verify(none);
  } catch (error) {
    place.line = (error as VerifierError).line;
  }
  return place;
}

async function* tokenBatches(file: ExportFile): AsyncGenerator<Token[]> {
  const tokenize = jsonParser({ streamValues: false, jsonStreaming: true }) as Feed<Many<Token> | typeof none>;
  const tokensOf = async (chunk: string | typeof none): Promise<Token[]> => {
    try {
      const tokens = tokenize(chunk);
      return tokens === none ? [] : getManyValues(tokens);
    } catch {
      throw brokenJson(await findBreak(file));
    }
  };
  for await (const chunk of textChunks(file)) yield await tokensOf(chunk);
  yield await tokensOf(none);
}

function isInRecordList(assembler: Assembler): boolean {
  if (assembler.depth > 3 || !Array.isArray(assembler.current)) return false;
  const { path } = assembler;
  return path.length === 0 || RECORD_LISTS.some((list) => list.join() === path.join());
}

/** Takes each record out of its list as soon as it is whole, so that only one is in memory. */
async function* documentRecords(file: ExportFile): AsyncGenerator<JsonRecord> {
  const assembler = new Assembler();
  let record = 1;
  let recordStart = 0;
  for await (const tokens of tokenBatches(file)) {
    for (const token of tokens) {
      assembler.consume(token);
      const { current, done } = assembler;
      const whole = done ? unwrapped(current) : isInRecordList(assembler) ? (current as unknown[]).splice(0) : [];
      if (done && Array.isArray(current)) continue;
      for (const value of whole) {
        recordStart = file.position;
        yield { value, place: { file: file.path, record: record++ } };
      }
    }
    checkConversationLength(file.position - recordStart, { file: file.path, record });
  }
}

/** The elements of a JSON array, a lone JSON object, or the lines of a JSONL file. */
export function jsonRecords(file: ExportFile, head: string[]): AsyncGenerator<JsonRecord> {
  return isJsonLines(head) ? lineRecords(file, head.length === 1) : documentRecords(file);
}
