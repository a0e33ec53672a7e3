// Usage: node experiments/removals/run.mjs LOCOMO_FILE
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { FakeClock } from "../../dist/src/testing/index.js";
import { medianOf } from "../speed/median.mjs";
import { readWorkload } from "../speed/workload.mjs";
import { open, timeOf, USER } from "./reader.mjs";

const TURNS = 20_000;
const ROUNDS = 15;
const WARM_UP = 200;
const SITTING_MS = 6 * 3_600_000;
const RETENTION_DAYS = 1000;

const workload = await readWorkload(process.argv[2]);
const folder = mkdtempSync(join(tmpdir(), "eventmem-removals-"));
const store = join(folder, "memory.db");
const clock = new FakeClock(new Date(workload.turn(0).at.getTime() + RETENTION_DAYS * 86_400_000 - 1));
const memory = await open(store, { clock, retention: { days: RETENTION_DAYS } });
for (const sitting of workload.sittings(TURNS)) await memory.add(sitting, { ...USER, forceSegment: true });
await memory.summarize(USER);
await memory.work({ maxMs: 600_000 });

const child = fork(fileURLToPath(new URL("reader.mjs", import.meta.url)), [store]);
await once(child, "message");
const readers = {
  same: (question) => timeOf(() => memory.recall(question, USER)),
  other: async (question) => {
    child.send(question);
    return (await once(child, "message"))[0];
  },
};

const changes = {
  "replaced summary": async (round) => {
    const { speaker, at } = workload.turn(5000 + 500 * round);
    await memory.add({ speaker, at, content: `I bought ${round + 2} kites in Leeds.` }, USER);
    assert.notEqual((await memory.summarize(USER)).summaries.length, 0);
  },
  expiry: async () => {
    const { turns } = await memory.status(USER);
    await clock.advance(SITTING_MS);
    await memory.work({ maxMs: 600_000 });
    assert((await memory.status(USER)).turns < turns);
  },
  "one-turn forget": async (round) => {
    assert.equal((await memory.forget({ ...USER, ids: [String(4010 + 1000 * round)] })).turns, 1);
  },
  "forget of nothing": () => memory.forget({ ...USER, ids: ["none"] }),
};

const rows = [];
for (const [reader, recall] of Object.entries(readers)) {
  rows.push({ change: "first recall", reader, after: (await recall("Hello?")).processor.toFixed(2) });
  for (let at = 0; at < WARM_UP; at++) await recall(workload.question(ROUNDS + at));
}
for (const [change, make] of Object.entries(changes)) {
  const times = { same: { warm: [], after: [] }, other: { warm: [], after: [] } };
  const measure = async (when, round) => {
    for (const [reader, recall] of Object.entries(readers))
      times[reader][when].push(await recall(workload.question(round)));
  };
  for (let round = 0; round < ROUNDS; round++) {
    await make(round);
    await measure("after", round);
    for (const recall of Object.values(readers)) await recall(workload.question(ROUNDS + round));
    await measure("warm", round);
  }
  for (const [reader, samples] of Object.entries(times)) {
    const medians = (measure) => [samples.warm, samples.after].map((all) => medianOf(all.map((one) => one[measure])));
    const ratioOf = ([warm, after]) => (after / warm).toFixed(1);
    const [warm, after] = medians("processor").map((ms) => ms.toFixed(2));
    rows.push({
      change,
      reader,
      warm,
      after,
      ratio: ratioOf(medians("processor")),
      elapsedRatio: ratioOf(medians("elapsed")),
    });
  }
}
console.table(rows);
child.disconnect();

const looks = {
  get: (cold) => cold.get("12345", USER),
  "list of turns": (cold) => cold.list({ ...USER, kind: "turn" }),
  "list of facts": (cold) => cold.list({ ...USER, kind: "fact" }),
  "timeline, which loads the user": (cold) => cold.timeline(USER),
};
for (const [name, look] of Object.entries(looks)) {
  const times = [];
  for (let round = 0; round < 5; round++) {
    const cold = await open(store);
    times.push((await timeOf(() => look(cold))).processor);
    await cold.close();
  }
  console.log(`First ${name}: ${medianOf(times).toFixed(0)} ms`);
}
await memory.close();
rmSync(folder, { recursive: true });
