import { execFile } from "node:child_process";
import { join } from "node:path";
import { inspect, promisify } from "node:util";
import { describe, expect, test } from "@jest/globals";
import pg from "pg";
import type { Memory } from "../../src/index.js";
import { FakeClock, FakeEmbedder, FakeLlm } from "../../src/testing/index.js";
import { everyItem, gate, open, sampleMessages, tempFolder, textsOf } from "../support/memories.js";
import { connect, newPostgres, query } from "./places.js";
import { relayTo } from "./relay.js";

const ana = { userId: "ana" };
const rejection = (call: Promise<unknown>) =>
  call.then(
    () => Promise.reject(new Error("It resolved.")),
    (error) => error,
  );

test("SQLite and PostgreSQL give the same items, rankings and contexts", async () => {
  const userId = "a' OR 1=1 -- 日本%";
  const questions = ["Where does Marit live?", "What is the cat called?", "roof mortgage", "東京", "binary zero"];
  const run = async (store: string) => {
    const memory = await open({ store, embedder: new FakeEmbedder(), clock: new FakeClock("2026-01-01") });
    const odd = ["A binary zero \0 sits here.", "東京に住んでいます。", "<|endoftext|> 🐈"];
    await memory.add(sampleMessages(), { userId });
    await memory.add(
      odd.map((content, i) => ({ content, id: `odd ${i}` })),
      { userId, conversationId: "?$1", metadata: { "\0": "\0" } },
    );
    await memory.summarize({ userId });
    await memory.forget({ userId, conversationId: "default", turnIds: ["m3"] });
    await memory.summarize({ userId });
    const answers = [];
    for (const question of questions) {
      answers.push(await memory.search(question, { userId }), await memory.recall(question, { userId }));
    }
    const items = (await everyItem(memory, userId)).toSorted((a, b) => a.id.localeCompare(b.id));
    return { answers, items, status: await memory.status() };
  };
  const onPostgres = await run(await newPostgres());
  expect(onPostgres).toEqual(await run(":memory:"));
  expect(JSON.stringify(onPostgres.answers.at(-1))).toContain("A binary zero \\u0000 sits here.");
  expect(onPostgres.status.summaries).toBeGreaterThan(10);
});

test("eight processes may start at once, beside another application's tables", async () => {
  const store = await newPostgres();
  await query(store, "CREATE TABLE users AS SELECT 7::bigint AS id");
  const memories = await Promise.all(Array.from({ length: 8 }, () => open({ store })));
  await Promise.all(memories.map((memory) => memory.add({ content: "Hello.", id: "same" }, ana)));
  expect(await memories[0]!.status()).toMatchObject({ turns: 1 });
  expect(await query(store, "SELECT id FROM users")).toEqual([{ id: "7" }]);
  expect(pg.types.getTypeParser(pg.types.builtins.INT8)("7")).toBe("7");
});

test("a burst of calls for one user waits its turn", async () => {
  const memory = await open({ store: await newPostgres() });
  await Promise.all(Array.from({ length: 100 }, (_, i) => memory.add(`Turn ${i}.`, ana)));
  expect(await memory.status()).toMatchObject({ turns: 100 });
});

test("workers share a backlog, and pay for each conversation and each window once", async () => {
  const store = await newPostgres();
  const models = [new FakeLlm(), new FakeLlm(), new FakeLlm()];
  const workers = await Promise.all(models.map((llm) => open({ store, llm })));
  for (let i = 0; i < 30; i++) {
    await workers[0]!.add({ content: `I own ${i} hens.`, at: "2024-03-09" }, { userId: `u${i}`, forceSegment: true });
  }
  await Promise.all(workers.map((worker) => worker.work({ maxMs: 30_000 })));
  await Promise.all(workers.map((worker) => worker.summarize()));
  expect(await workers[0]!.status()).toMatchObject({ events: 30, summaries: 30, pending: 0, usage: { calls: 60 } });
  for (const { calls } of models) expect(calls.length).toBeGreaterThan(0);
});

test("a backup taken during writes opens as a SQLite store, with its vectors and its queued work", async () => {
  const embedder = new FakeEmbedder();
  const memory = await open({ store: await newPostgres(), embedder });
  await memory.add(sampleMessages(), ana);
  await memory.summarize(ana);
  await memory.add("I keep bees.", { userId: "ben" });
  const path = join(tempFolder(), "copy.db");
  await Promise.all([memory.backup(path), memory.add("I keep goats.", { userId: "cy" })]);
  const copy = await open({ store: path, embedder });
  expect(await copy.search("the roof", ana)).toEqual(await memory.search("the roof", ana));
  await copy.flush();
  expect(await copy.status({ userId: "ben" })).toMatchObject({ events: 1, pending: 0 });
  expect(await copy.doctor()).toMatchObject({ ok: true });
});

test("an idle memory lets its process end", async () => {
  const script = `const { openMemory } = await import("./dist/src/index.js");
    const memory = await openMemory({ store: process.env.STORE, embedder: false });
    console.log((await memory.add("Hello.", { userId: "ana" })).added);`;
  const options = { env: { STORE: await newPostgres() }, timeout: 30_000 };
  expect((await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], options)).stdout).toBe(
    "1\n",
  );
});

describe("errors", () => {
  test.each([
    ["a wrong password", {}, /password authentication failed.*PGPASSWORD/],
    ["a wrong password in the query", { search: "?password=hunter2" }, /password authentication failed/],
  ])("%s is named and not shown", async (_, parts, message) => {
    const store = Object.assign(new URL(await newPostgres()), { password: "hunter2" }, parts).href;
    const error = await rejection(open({ store }));
    expect(error).toMatchObject({
      code: "STORE_UNAVAILABLE",
      retryable: false,
      message: expect.stringMatching(message),
    });
    expect(inspect(error, { depth: 9 })).not.toContain("hunter2");
  });

  test("a password that breaks the URL is not shown", async () => {
    const { host } = new URL(await newPostgres());
    const error = await rejection(open({ store: `postgres://eventmem:hunter2/#x@${host}/postgres` }));
    expect(error.code).toBe("INVALID_INPUT");
    expect(inspect(error, { depth: 9 })).not.toContain("hunter2");
  });

  test("a row that the server refuses is not quoted", async () => {
    const store = await newPostgres();
    const memory = await open({ store });
    await query(store, "ALTER TABLE eventmem_records ADD CHECK (length(body) < 9)");
    const error = await rejection(memory.add("My diagnosis is private.", ana));
    expect(error.message).toContain("SQLSTATE 23514");
    expect(inspect(error, { depth: 9 })).not.toMatch(/diagnosis|"kind"/);
  });

  test("doctor tells of a setting that can lose turns", async () => {
    const url = new URL(await newPostgres());
    url.searchParams.set("options", `${url.searchParams.get("options")} -c synchronous_commit=off`);
    const { ok, checks } = await (await open({ store: url.href })).doctor();
    expect(ok).toBe(false);
    expect(checks[0]?.message).toContain("synchronous_commit off");
  });
});

describe("a failing connection", () => {
  async function behindRelay(options = {}) {
    const store = await newPostgres();
    const relay = await relayTo(store);
    return { store, relay, memory: await open({ store: relay.url, ...options }) };
  }
  const turns = (memory: Memory) => textsOf(memory, "turn");

  test("an outage rejects as retryable, and the same memory goes on afterwards", async () => {
    const { relay, memory } = await behindRelay();
    await memory.add("Before.", ana);
    relay.onRequest = () => "cut";
    await expect(memory.add("During.", ana)).rejects.toMatchObject({ code: "STORE_UNAVAILABLE", retryable: true });
    await expect(memory.flush()).rejects.toMatchObject({ code: "STORE_UNAVAILABLE" });
    relay.onRequest = () => "pass";
    await memory.add("After.", ana);
    expect(await turns(memory)).toEqual(["Before.", "After."]);
  });

  test("a connection that died in the pool costs no call", async () => {
    const { relay, memory } = await behindRelay();
    await memory.add("Before.", ana);
    relay.onRequest = () => {
      relay.onRequest = () => "pass";
      return "cut";
    };
    await memory.add("After.", ana);
    expect(await turns(memory)).toEqual(["Before.", "After."]);
  });

  test.each([
    ["cut the reply", "fulfilled", ["Once."]],
    ["cut", "rejected", []],
  ] as const)("add tells the truth about a commit that met: %s", async (fault, status, stored) => {
    const { relay, memory } = await behindRelay();
    relay.onRequest = (request) => {
      if (!request.includes("COMMIT\0")) return "pass";
      relay.onRequest = () => "pass";
      return fault;
    };
    expect(await Promise.allSettled([memory.add("Once.", ana)])).toMatchObject([{ status }]);
    expect(await turns(memory)).toEqual(stored);
  });

  test("flush rejects within a minute when the server goes silent", async () => {
    const clock = new FakeClock();
    const model = gate("extract");
    const { relay, memory } = await behindRelay({ clock, llm: new FakeLlm(model.script) });
    await memory.add("I keep bees.", ana);
    const flushed = rejection(memory.flush());
    await model.reached;
    const started = clock.now();
    relay.onRequest = () => "swallow";
    expect(await clock.runUntil(flushed, 500)).toMatchObject({ code: "STORE_UNAVAILABLE", retryable: true });
    expect(clock.now() - started).toBeLessThanOrEqual(60_000);
    relay.onRequest = () => "cut";
    relay.cutAll();
  });

  test("the server is told to end a write whose process freezes, and doing so frees the user", async () => {
    const { store, relay, memory } = await behindRelay();
    const other = await open({ store });
    const admin = await connect(store);
    let sent = "";
    const frozen = new Promise<void>((resolve) => {
      relay.onRequest = (request) => {
        sent += request;
        if (!request.includes("INSERT INTO eventmem_records")) return "pass";
        resolve();
        return "swallow";
      };
    });
    const stuck = rejection(memory.add("Frozen.", ana));
    await frozen;
    const waiting = other.add("Waiting.", ana);
    expect(sent).toContain("SET LOCAL idle_in_transaction_session_timeout");
    await admin.query(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE application_name = current_setting('application_name') AND backend_xid IS NOT NULL
      ORDER BY xact_start LIMIT 1`);
    await Promise.all([waiting, admin.end()]);
    expect(await stuck).toMatchObject({ code: "STORE_UNAVAILABLE", retryable: true });
    expect(await turns(other)).toEqual(["Waiting."]);
  });
});
