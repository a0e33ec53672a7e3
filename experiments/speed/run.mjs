// Usage: node run.mjs <LoCoMo file> [workload ...]
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** A peer is left out where it would take many minutes, or more memory than Node has. */
const WORKLOADS = {
  "1k": { users: 1, turns: 1000, engines: ["eventmem", "Orama", "mem0"] },
  "10k": { users: 1, turns: 10_000, engines: ["eventmem", "Orama", "mem0"] },
  "100k": { users: 1, turns: 100_000, engines: ["eventmem", "Orama"] },
  users: { users: 1000, turns: 1000, engines: ["eventmem"] },
  real: { users: 1, turns: 1000, engines: ["eventmem, real embedder"] },
};

const [data, ...chosen] = process.argv.slice(2);
if (!data || chosen.some((name) => !WORKLOADS[name])) {
  console.error(`Usage: node run.mjs <LoCoMo file> [${Object.keys(WORKLOADS).join(" | ")} ...]`);
  process.exit(2);
}

const measure = fileURLToPath(new URL("measure.mjs", import.meta.url));
const results = {};
for (const workload of chosen.length > 0 ? chosen : Object.keys(WORKLOADS)) {
  const { engines, ...size } = WORKLOADS[workload];
  for (const name of engines) {
    console.error(`${workload}: ${name}`);
    const output = execFileSync(process.execPath, [measure, JSON.stringify({ data, name, ...size })], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    results[`${workload} ${name}`] = JSON.parse(output.toString().trim().split("\n").at(-1));
  }
}

const rounded = (figures) =>
  Object.fromEntries(Object.entries(figures).map(([key, value]) => [key, Number(value.toPrecision(3))]));
console.table(Object.fromEntries(Object.entries(results).map(([row, figures]) => [row, rounded(figures)])));

const RATIOS = [
  ["Orama's search over our recall, 10k", ["10k Orama", "warmMs"], ["10k eventmem", "warmMs"]],
  ["mem0's search over our recall, 10k", ["10k mem0", "warmMs"], ["10k eventmem", "warmMs"]],
  ["Our ingest rate over mem0's, 10k", ["10k eventmem", "turnsPerSecond"], ["10k mem0", "turnsPerSecond"]],
  ["Recall after an add over a warm one, 10k", ["10k eventmem", "afterAddMs"], ["10k eventmem", "warmMs"]],
  ["Ingest time per turn, 100k over 10k", ["10k eventmem", "turnsPerSecond"], ["100k eventmem", "turnsPerSecond"]],
  ["Recall time, 100k over 10k", ["100k eventmem", "warmMs"], ["10k eventmem", "warmMs"]],
  ["Recall among 1,000 users over recall alone", ["users eventmem", "warmMs"], ["1k eventmem", "warmMs"]],
];
for (const [label, ...sides] of RATIOS) {
  const [above, below] = sides.map(([row, figure]) => results[row]?.[figure]);
  if (above && below) console.log(`${label}: ${(above / below).toFixed(2)}`);
}
