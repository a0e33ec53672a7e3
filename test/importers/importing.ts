import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { afterEach, beforeEach, expect } from "@jest/globals";
import { ZipFile } from "yazl";
import { openMemory } from "../../src/index.js";

export function fixture(name) {
  return fileURLToPath(new URL(`../fixtures/imports/${name}`, import.meta.url));
}

export function jsonLines(...values) {
  return `${values.map((value) => JSON.stringify(value)).join("\n")}\n`;
}

function bytesOf(content) {
  return Buffer.isBuffer(content)
    ? content
    : Buffer.from(typeof content === "string" ? content : JSON.stringify(content));
}

export function zipOf(files, options = {}) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(bytesOf(content), name, options);
  zip.end();
  return buffer(zip.outputStream);
}

export function chatgptChat(id, messages, extra = {}) {
  const mapping = { root: { message: null, parent: null } };
  messages.forEach((message, index) => {
    const { role = "user", parts, ...rest } = typeof message === "string" ? { parts: [message] } : message;
    mapping[`n${index}`] = {
      parent: index === 0 ? "root" : `n${index - 1}`,
      message: {
        author: { role },
        create_time: 1_700_000_000 + index,
        content: { content_type: "text", parts },
        ...rest,
      },
    };
  });
  return { id, title: "A chat", mapping, current_node: `n${messages.length - 1}`, ...extra };
}

/** Gives each test an empty memory and an empty folder. */
export function importing() {
  let files = 0;
  const kit = {
    memory: undefined as any,
    folder: "",
    write(name, content) {
      const path = join(kit.folder, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, bytesOf(content));
      return path;
    },
    run: (path, options = {}) => kit.memory.importFile(path, { userId: "ana", ...options }),
    /** Imports content from a file whose name says nothing. */
    load: (content, options = {}) => kit.run(kit.write(`export-${++files}`, content), options),
    turns: async (userId = "ana") => (await kit.memory.list({ userId, kind: "turn", limit: 1000 })).results,
    said: async (userId = "ana") => (await kit.turns(userId)).map(({ speaker, text }) => `${speaker}: ${text}`),
    times: async (userId = "ana") => (await kit.turns(userId)).map(({ saidAt }) => saidAt),
  };
  beforeEach(async () => {
    kit.folder = mkdtempSync(join(tmpdir(), "eventmem-import-"));
    kit.memory = await openMemory({ store: ":memory:", embedder: false, llm: false, worker: false });
  });
  afterEach(async () => {
    await kit.memory.close();
    rmSync(kit.folder, { recursive: true });
  });
  return kit;
}

export function skipsOf(report) {
  return Object.fromEntries(report.skipped.map(({ reason, count }) => [reason, count]));
}

export function refusal(pattern) {
  return { code: "INVALID_INPUT", message: expect.stringMatching(pattern) };
}
