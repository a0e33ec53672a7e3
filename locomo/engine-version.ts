import { readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { hashOf } from "../src/domain/hash.js";
import { packageFile } from "../src/domain/package-file.js";

/** The code that decides what a store holds. The ranker is not part of it, so tuning that costs no rebuild. */
const BUILDING_CODE = /^(consolidate|domain|ingest|language|recall[\\/]passages)\b/;

export function packageVersion(): string {
  return JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;
}

/** Changes with a release, and in a checkout also with an edit, where the version number stands still. */
export function engineVersion(): string {
  const here = fileURLToPath(import.meta.url);
  const source = join(here, "../../src");
  const files = readdirSync(source, { recursive: true, encoding: "utf8" })
    .filter((file) => BUILDING_CODE.test(file) && extname(file) === extname(here))
    .sort();
  return hashOf(packageVersion(), ...files.map((file) => readFileSync(join(source, file), "utf8")));
}
