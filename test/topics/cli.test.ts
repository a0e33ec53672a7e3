import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { COMMAND, eventmem } from "../support/command.js";
import { tempFolder } from "../support/memories.js";

test("the topic commands file, describe, explain and list", async () => {
  const env = { EVENTMEM_STORE: join(tempFolder(), "memory.db") };
  const run = async (line: string) => (await eventmem(line.split(" "), env)).stdout;
  await run("remember Home is Porto --topic life/home --slot home --at 2024-01-01");
  await run("remember Home is Oslo --topic life/home --slot home --at 2024-01-01");
  expect(await run("describe-topic life/home --alias nest --parent places")).toMatch(
    /aliases: nest +also under: places/,
  );
  const [topics, history, conflicts, search] = await Promise.all(
    ["topics --json", "history --topic life/home --slot home", "conflicts", "search nest --focus --explain"].map(run),
  );
  expect(JSON.parse(topics!).results.map(({ topic }: any) => topic)).toEqual(["life", "life/home", "places"]);
  expect(history).toMatch(/Porto[\s\S]*Oslo/);
  expect(conflicts).toContain("same instant");
  expect(search).toMatch(/Sure of one branch\n\* [\d.]+ +life\/home +\(nest\)/);
  expect((await eventmem(["history", "--topic", "life/home"], env)).status).toBe(2);
}, 60_000);

test("the shell obeys piped lines in order, and goes on after bad ones", () => {
  const file = join(tempFolder(), "export.jsonl");
  const lines = [
    "add I live in Porto.",
    "frobnicate",
    "update 7 Nothing is listed.",
    "search Porto",
    "update 1 I live in Oslo.",
    "Where do I live?",
    "explain",
    `export ${file}`,
    `export ${file}`,
    "quit",
    "add Never read.",
  ];
  const args = [COMMAND, "shell", "--store", ":memory:", "--embedder", "none"];
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { input: lines.join("\r\n"), encoding: "utf8" });
  expect(stdout).toMatch(/I live in Porto\. \[outdated\]\n.*I live in Oslo\./s);
  expect(stdout).toContain("life/home  (live)");
  expect(stderr).toMatch(/not a command[\s\S]*no number 7[\s\S]*exists already/);
  expect(readFileSync(file, "utf8")).toMatch(/^(?!.*Never read).*Oslo/s);
  expect(status).toBe(1);
}, 60_000);
