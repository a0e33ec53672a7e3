// One dry run on the built package, in a process of its own so that its peak memory is its own.
import { openMemory } from "../../dist/src/index.js";

const memory = await openMemory({ store: ":memory:", worker: false });
const cpuBefore = process.cpuUsage();
const start = performance.now();
const { turns } = await memory.importFile(process.argv[2], { userId: "benchmark", dryRun: true });
const seconds = (performance.now() - start) / 1000;
const { user, system } = process.cpuUsage(cpuBefore);
await memory.close();
const peakMb = (process.resourceUsage().maxRSS * 1024) / 1e6;
console.log(JSON.stringify({ turns, seconds, cpuSeconds: (user + system) / 1e6, peakMb }));
