import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach } from "@jest/globals";
import { type Memory, type MemoryOptions, openMemory } from "../../src/index.js";

const opened: Memory[] = [];
const folders: string[] = [];

afterEach(async () => {
  await Promise.all(opened.splice(0).map((memory) => memory.close()));
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
});

/** In memory, by words only and with no worker, unless told otherwise. Closed after the test. */
export async function open(options: Partial<MemoryOptions> = {}) {
  const memory = await openMemory({ store: ":memory:", embedder: false, worker: false, onError() {}, ...options });
  opened.push(memory);
  return memory;
}

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), "eventmem-"));
  folders.push(folder);
  return folder;
}

export function bytesIn(folder: string) {
  return Buffer.concat(readdirSync(folder).map((name) => readFileSync(join(folder, name))));
}

export async function listAll(memory: Memory, kind: any, userId = "ana") {
  return (await memory.list({ userId, kind, limit: 100_000 })).results;
}

export async function textsOf(memory: Memory, kind: any, userId = "ana") {
  return (await listAll(memory, kind, userId)).map(({ text }) => text);
}

export async function everyItem(memory: Memory, userId = "ana") {
  const kinds = ["turn", "event", "fact", "relation", "summary"];
  return (await Promise.all(kinds.map((kind) => listAll(memory, kind, userId)))).flat();
}

export async function exportText(memory: Memory, userId = "ana") {
  let text = "";
  for await (const line of await memory.export({ userId })) text += line;
  return text;
}

export const SAMPLE_FILE = "examples/tour/conversation.jsonl";

/** The bundled conversation: 13 sittings of Marit and Idris, January to October 2025. */
export function sampleMessages() {
  return readFileSync(SAMPLE_FILE, "utf8")
    .trim()
    .split("\n")
    .map((line, index) => {
      const { role, name, content, timestamp } = JSON.parse(line);
      return { role, name, content, at: timestamp, id: `m${index}` };
    });
}

/** A model that holds its first call of one purpose until the test lets it go. */
export function gate(purpose: string) {
  let reach!: () => void;
  let release!: () => void;
  const reached = new Promise<void>((resolve) => (reach = resolve));
  const released = new Promise<undefined>((resolve) => (release = () => resolve(undefined)));
  const script = (request: { purpose: string }) => {
    if (request.purpose !== purpose) return undefined;
    reach();
    return released;
  };
  return { script, reached, release };
}
