// Writes the files that the library reads into one module, for an app that is bundled whole. See domain/inlined.ts.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const filesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((file) => (file.isFile() ? `${folder}/${file.name}` : []));

const paths = ["dist/o200k.bin", "dist/index-code.txt", ...["data", "data/fitted", "prompts"].flatMap(filesIn)];
const inlined = Object.fromEntries(paths.map((path) => [path, gzipSync(readFileSync(path)).toString("base64")]));
writeFileSync("dist/inlined.js", `export const inlined = ${JSON.stringify(inlined)};\n`);
