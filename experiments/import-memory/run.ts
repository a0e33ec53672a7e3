import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { writeExport } from "./generate.js";

const PEAK_LIMIT_MB = 400;
const DRY_RUN = fileURLToPath(new URL("dry-run.mjs", import.meta.url));

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [50, 125, 250, 500];
const folder = mkdtempSync(join(tmpdir(), "eventmem-import-memory-"));
const path = join(folder, "conversations.json");
let firstRate: number | undefined;
console.log("| Export | Turns | Peak memory | Time | CPU time | CPU time per MB, against the first |");
console.log("| --- | --- | --- | --- | --- | --- |");
try {
  for (const megabytes of sizes) {
    const written = await writeExport(path, megabytes * 1e6);
    const { turns, seconds, cpuSeconds, peakMb } = JSON.parse(
      execFileSync(process.execPath, [DRY_RUN, path]).toString(),
    );
    if (turns !== written) throw new Error(`Wrote ${written} turns, but the dry run counted ${turns}.`);
    firstRate ??= cpuSeconds / megabytes;
    const ratio = (cpuSeconds / megabytes / firstRate).toFixed(2);
    const times = `${seconds.toFixed(1)} s | ${cpuSeconds.toFixed(1)} s`;
    console.log(`| ${megabytes} MB | ${turns} | ${Math.round(peakMb)} MB | ${times} | ${ratio} |`);
    if (peakMb > PEAK_LIMIT_MB) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
