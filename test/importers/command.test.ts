import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { eventmem as command } from "../support/command.js";
import { fixture, importing } from "./importing.js";

const kit = importing();
const store = () => join(kit.folder, "memory.db");

const eventmem = (...args) => command([...args, "--store", store()]);

test("import takes several paths, says what it skipped, and returns when the turns are processed", async () => {
  const { status, stdout } = await eventmem(
    "import",
    fixture("slack"),
    fixture("quoted.csv"),
    "--me",
    "Marit",
    "--me",
    "Marit Holm",
  );
  expect(status).toBe(0);
  expect(stdout).toContain("Read 9 turns in 4 conversations (slack, csv).");
  expect(stdout).toContain("Marit Holm (you)");
  expect(stdout).toMatch(/1 × no text \(.*quoted\.csv, line 9\)/);
  const after = JSON.parse((await eventmem("status", "--json")).stdout);
  expect(after).toMatchObject({ turns: 9, pending: 0 });
  expect(after.events).toBeGreaterThan(0);
});

test("a dry run prints the SDK's result alone, and makes no store", async () => {
  const path = kit.write("table.csv", "Wann,Was\n01/02/2024,Hallo\n");
  const flags = ["--column", "text=Was", "--column", "time=Wann", "--date-order", "day-first"];
  const { stdout, stderr } = await eventmem("import", path, "--dry-run", "--json", ...flags);
  expect(JSON.parse(stdout)).toMatchObject({ added: 1, estimate: { calls: 1 } });
  expect(stderr).toContain("no speaker column");
  expect(existsSync(store())).toBe(false);
});

test("a file that cannot be read fails with 1, and a wrong flag with 2", async () => {
  const path = kit.write("diary.txt", "Dear diary");
  expect(await eventmem("import", path)).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("diary.txt"),
  });
  expect((await eventmem("import", path, "--column", "colour=Red")).status).toBe(2);
});
