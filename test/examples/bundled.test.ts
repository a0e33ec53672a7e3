import { execFile } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "@jest/globals";
import { build, type Format } from "esbuild";
import { tempFolder } from "../support/memories.js";

/** It uses vectors, an LLM and the rules, which each read files. So many turns fill a block, which needs the index's version. */
const APP = `
import { openMemory } from "eventmem";
import { FakeEmbedder, FakeLlm } from "eventmem/testing";

async function main() {
  const user = { userId: "ana", now: "2025-02-01" };
  const home = { role: "user", content: "I moved to Oslo last week.", at: "2025-01-15" };
  const chatter = Array.from({ length: 2100 }, (_, at) => ({ content: "Ok " + at, at: "2025-01-01" }));
  for (const [options, messages] of [
    [{ embedder: new FakeEmbedder() }, [home]],
    [{ embedder: false, llm: new FakeLlm() }, [home]],
    [{ embedder: false }, [...chatter, home]],
  ]) {
    const memory = await openMemory({ store: ":memory:", worker: false, ...options });
    await memory.add(messages, { userId: user.userId });
    await memory.flush();
    const { context, tokens, warnings } = await memory.recall("Did I move to Oslo?", { ...user, maxTokens: 100 });
    console.log(JSON.stringify([context, tokens, warnings]));
    await memory.close();
  }
}
main();
`;
const REQUIRE = 'import { createRequire as made } from "node:module"; const require = made(import.meta.url);';

function appWith(packages: Record<string, string>) {
  const folder = tempFolder();
  mkdirSync(join(folder, "node_modules"));
  for (const [name, path] of Object.entries(packages)) symlinkSync(resolve(path), join(folder, "node_modules", name));
  return folder;
}

const outputOf = async (file: string) => (await promisify(execFile)(process.execPath, [file])).stdout;

test.each<[Format, string]>([
  ["esm", "app.mjs"],
  ["cjs", "app.cjs"],
])("an app that is bundled whole as %s answers as it does unbundled", async (format, name) => {
  const source = join(appWith({ eventmem: "." }), "app.mjs");
  writeFileSync(source, APP);
  const outfile = join(appWith({ "better-sqlite3": "node_modules/better-sqlite3" }), name);
  await build({
    entryPoints: [source],
    outfile,
    format,
    bundle: true,
    platform: "node",
    external: ["better-sqlite3"],
    banner: { js: format === "esm" ? REQUIRE : "" },
    logLevel: "error",
  });

  const [bundled, unbundled] = await Promise.all([outputOf(outfile), outputOf(source)]);
  expect(bundled).toBe(unbundled);
  expect(bundled.trim().split("\n")).toEqual(Array(3).fill(expect.stringContaining("I moved to Oslo")));
});
