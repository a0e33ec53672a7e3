import { writeFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { eventmem } from "../support/command.js";
import { open, tempFolder } from "../support/memories.js";
import { rememberSubjects, userId } from "./notes.js";

test("scenes, scene, and a saved plan that is applied and undone", async () => {
  const folder = tempFolder();
  const [store, plan] = [`${folder}/memory.db`, `${folder}/plan.json`];
  const memory = await open({ store });
  await rememberSubjects(memory);
  for (const text of ["Ana loves tea.", "Ana really likes tea."])
    await memory.remember(text, { userId, topic: "food" });
  const run = (...args: string[]) => eventmem([...args, "--store", store, "--user", userId]);

  expect((await run("scenes")).stdout).toMatch(/garden.*\(8 entries: 2 abstract, 2 medium, 4 concrete\)/);
  expect((await run("scene", "rapids")).stdout).toMatch(/^<memory \d+>\n# 2024-03-10\n\(note\) Ana is happiest/);
  writeFileSync(plan, (await run("curate", "--json")).stdout);
  expect((await run("curate", "--plan", plan)).status).toBe(2);
  expect((await run("curate", "--apply", "--plan", plan)).stdout).toContain("Applied 1 proposal");
  expect((await run("curate", "--apply", "--plan", plan)).stderr).toContain("stale");
  expect((await run("curate", "--undo")).stdout).toContain("+ Ana loves tea.");
}, 60_000);
