// Writes a hash of the code and data that decide a stored block's bytes, for user-index/index-version.ts.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

/** Every folder whose code a listing can reach, since none lies above `facts` and a folder imports only from below. */
const FOLDERS = ["domain", "facts", "language", "ports", "user-index"];
/** package.json pins its version, so that every install has the one that is hashed here. */
const STEMMER = createRequire(import.meta.url).resolve("porter2");
/** It judges an entry that has no verdict. */
const CLASSIFIER = "data/fitted/words.json";

const code = FOLDERS.flatMap((folder) =>
  readdirSync(join("src", folder), { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => join("src", folder, file))
    .sort(),
);
const hash = createHash("sha1");
for (const file of [STEMMER, CLASSIFIER, ...code]) hash.update(readFileSync(file));
writeFileSync("dist/index-code.txt", hash.digest("hex"));
