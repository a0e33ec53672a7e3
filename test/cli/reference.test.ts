import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";

test("docs/cli.md is the real help (npm run docs:cli writes it)", () => {
  const generated = execFileSync(process.execPath, ["scripts/cli-reference.mjs"], { encoding: "utf8" });

  expect(readFileSync("docs/cli.md", "utf8")).toBe(generated);
});
