// Kills processes that are adding and working, and restarts PostgreSQL under them. After `npm run build`:
//   .ci/servers npx tsx experiments/soak/run.ts [--kills 200] [--only sqlite|postgres]
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";
import { newPostgres } from "../../test/servers/places.js";
import { judge } from "./verdict.js";

/** The victims' clocks run this much faster, so that leases lapse and summaries come due within their short lives. */
const SPEED = 60;
const SIDE_BY_SIDE = 2;
const LONGEST_LIFE_MS = 1600;
const KILLS_PER_RESTART = 10;
const VICTIM = fileURLToPath(new URL("victim.mjs", import.meta.url));

export interface Orders {
  store: string;
  /** The number of its first turn. */
  first: number;
  /** The last turn with an id that its predecessor began to send. */
  resend?: number;
  speed: number;
  startedAt: number;
}

interface Log {
  acknowledged: Set<number>;
  problems: Record<string, number>;
  bugs: string[];
  restarts: number;
}

/** Resolves to the last turn with an id that the victim began to send. */
async function liveAndDie(orders: Orders, log: Log, onReady: () => void): Promise<number | undefined> {
  const env = { SOAK_ORDERS: JSON.stringify(orders) };
  const victim = spawn(process.execPath, [VICTIM], { env, stdio: ["ignore", "pipe", "inherit"], timeout: 120_000 });
  const closed = once(victim, "close");
  let last = orders.resend;
  for await (const line of createInterface(victim.stdout)) {
    const [word, value = ""] = line.split(" ");
    if (word === "sending" && Number(value) % 2 === 0) last = Number(value);
    if (word === "acknowledged") log.acknowledged.add(Number(value));
    if (word === "problem") log.problems[value] = (log.problems[value] ?? 0) + 1;
    if (word === "bug") log.bugs.push(line);
    if (word !== "ready") continue;
    setTimeout(() => victim.kill("SIGKILL"), Math.random() * LONGEST_LIFE_MS);
    onReady();
  }
  const [, signal] = await closed;
  if (signal !== "SIGKILL") log.bugs.push("A process ended before it was killed.");
  return last;
}

/** By turns a crash, with recovery from the log, and an orderly restart. */
async function restartPostgres(log: Log): Promise<void> {
  const mode = log.restarts++ % 2 === 0 ? "immediate" : "fast";
  await promisify(execFile)(process.env.EVENTMEM_TEST_PG_CTL as string, ["-m", mode, "restart"]);
}

async function soak(name: string, store: string, kills: number): Promise<void> {
  const log: Log = { acknowledged: new Set(), problems: {}, bugs: [], restarts: 0 };
  const startedAt = Date.now();
  let born = 0;
  let restarted = Promise.resolve();
  const lineage = async (): Promise<void> => {
    for (let resend: number | undefined; born < kills; ) {
      const number = born++;
      resend = await liveAndDie({ store, first: number * 1000, resend, speed: SPEED, startedAt }, log, () => {
        if (name !== "postgres" || number % KILLS_PER_RESTART !== KILLS_PER_RESTART / 2) return;
        restarted = restarted.then(() => restartPostgres(log));
      });
    }
  };
  await Promise.all(Array.from({ length: SIDE_BY_SIDE }, lineage));
  await restarted;
  const verdict = await judge(store, log.acknowledged);
  const seconds = Math.round((Date.now() - startedAt) / 1000);
  console.log({ store: name, kills, seconds, ...log, acknowledged: log.acknowledged.size, ...verdict });
  if (log.bugs.length > 0 || log.acknowledged.size === 0 || Object.values(verdict.faults).some(Boolean)) {
    process.exitCode = 1;
  }
}

const { values } = parseArgs({ options: { kills: { type: "string", default: "200" }, only: { type: "string" } } });
if (values.only !== "postgres") {
  const folder = mkdtempSync(join(tmpdir(), "eventmem-soak-"));
  await soak("sqlite", join(folder, "store.db"), Number(values.kills));
  rmSync(folder, { recursive: true });
}
if (values.only !== "sqlite") await soak("postgres", await newPostgres(), Number(values.kills));
