import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "@jest/globals";
import Sqlite from "better-sqlite3";
import type { Memory } from "../../src/index.js";
import { FakeClock, FakeEmbedder, FakeLlm } from "../../src/testing/index.js";
import { failure, mockServer } from "../adapters/mock-server.js";
import { bytesIn, everyItem, open, sampleMessages, tempFolder, textsOf } from "../support/memories.js";

const ana = { userId: "ana" };

function alter(path: string, statement: string) {
  new Sqlite(path).exec(statement).close();
}

async function closedStore() {
  const store = join(tempFolder(), "store.db");
  const memory = await open({ store, embedder: new FakeEmbedder() });
  await memory.add(sampleMessages().slice(0, 30), ana);
  await memory.flush();
  await memory.close();
  return store;
}

const findings = async (memory: Memory) => (await memory.doctor()).checks.filter(({ status }) => status !== "ok");

test("on a full disk add rejects, every acknowledged turn stays, and work resumes", async () => {
  const store = join(tempFolder(), "store.db");
  const script = `const { openMemory } = await import("./dist/src/index.js");
    const memory = await openMemory({ store: process.env.STORE, embedder: false, onError() {} });
    let added = 0;
    try {
      for (;; added++) await memory.add("I own " + added + " hens.", { userId: "ana", forceSegment: true });
    } catch ({ code, retryable }) {
      console.log(JSON.stringify({ added, code, retryable }));
    }`;
  // A limit on the size of files fails a write as a full disk does.
  const limited = ["-c", 'ulimit -f 2000; exec "$@"', "sh", process.execPath, "--input-type=module", "-e", script];
  const { added, ...error } = JSON.parse(
    (await promisify(execFile)("/bin/sh", limited, { env: { STORE: store } })).stdout,
  );
  expect(error).toEqual({ code: "STORE_UNAVAILABLE", retryable: true });
  expect(added).toBeGreaterThan(3);
  const memory = await open({ store, clock: new FakeClock("2100-01-01") });
  await memory.flush();
  expect(await textsOf(memory, "turn")).toEqual(Array.from({ length: added }, (_, i) => `I own ${i} hens.`));
  expect(await memory.status()).toMatchObject({ events: added, pending: 0 });
});

test.each<[string, string, (path: string) => unknown]>([
  ["a letter", "STORE_UNREADABLE", (path) => writeFileSync(path, "Dear Ana, ".repeat(200))],
  ["another program's database", "STORE_UNREADABLE", (path) => alter(path, "CREATE TABLE notes (text)")],
  [
    "a store from a newer release",
    "SCHEMA_TOO_NEW",
    async (path) => {
      writeFileSync(path, readFileSync(await closedStore()));
      alter(path, "UPDATE eventmem_settings SET value = '99' WHERE name = 'schema'");
    },
  ],
])("%s is refused by name, and left untouched", async (_, code, make) => {
  const folder = tempFolder();
  const store = join(folder, "file");
  await make(store);
  const before = bytesIn(folder);
  await expect(open({ store })).rejects.toMatchObject({ code, message: expect.stringContaining(store) });
  expect(bytesIn(folder).equals(before)).toBe(true);
});

describe("a vector server's refusal", () => {
  test.each([
    [{ status: 403, body: { status: { error: "Invalid key secret-key" } } }, /status 403\. Check qdrant\.apiKey/],
    [{ status: 429, headers: { "retry-after": "9" }, body: {} }, /rate limit/],
    [{ headers: { "content-type": "text/html" }, body: "<html>Welcome</html>" }, /other kind of server/],
  ])("%j is named in status and in recall", async (answer, cause) => {
    const { baseURL, calls } = await mockServer(() => answer);
    const qdrant = { url: `${baseURL}/`, apiKey: "secret-key" };
    const memory = await open({ qdrant, embedder: new FakeEmbedder(), clock: new FakeClock() });
    await memory.add("I keep bees.", ana);
    await memory.work({ maxMs: 30_000 });
    expect((await memory.status()).paused).toMatchObject([{ task: "index", message: expect.stringMatching(cause) }]);
    expect((await memory.recall("bees", ana)).warnings).toEqual([expect.stringMatching(cause)]);
    expect(calls[0]?.url).toBe("/v1/collections/eventmem_entries");
  });
});

describe("backup", () => {
  test("copies a store in use to a private file that opens as it is", async () => {
    const memory = await open({ store: await closedStore(), embedder: new FakeEmbedder() });
    const folder = join(tempFolder(), "new folder");
    const path = join(folder, "it's a copy.db");
    const [report] = await Promise.all([memory.backup(path), memory.add("Hello.", { userId: "ben" })]);
    expect(report).toEqual({ path, bytes: statSync(path).size });
    expect(readdirSync(folder)).toEqual(["it's a copy.db"]);
    expect(statSync(path).mode & 0o777).toBe(0o600);
    const copy = await open({ store: path, embedder: new FakeEmbedder() });
    expect(await everyItem(copy)).toEqual(await everyItem(memory));
    expect(await findings(copy)).toEqual([]);
  });

  test("overwrites nothing, and names a place that cannot be written", async () => {
    const store = await closedStore();
    const memory = await open({ store });
    await expect(memory.backup(store)).rejects.toMatchObject({ code: "INVALID_INPUT" });
    await expect(memory.backup(join(store, "copy.db"))).rejects.toThrow(/cannot be written/);
    expect(existsSync(store)).toBe(true);
  });
});

describe("doctor", () => {
  test.each([
    ["DELETE FROM eventmem_records WHERE kind = 'event'", /neither extracted nor queued.*: 30/],
    ["DELETE FROM eventmem_records WHERE seq = 1", /cite a missing turn/],
    ["DELETE FROM eventmem_vectors", /no vector.*reindex/],
    [
      `INSERT INTO eventmem_records SELECT user_id, seq + 999, 'copy' || id, kind, NULL, NULL, body
       FROM eventmem_records WHERE kind = 'event'`,
      /extracted twice.*: 30/,
    ],
  ])("finds what comes of: %s", async (damage, finding) => {
    const store = await closedStore();
    alter(store, damage);
    const memory = await open({ store, embedder: new FakeEmbedder() });
    expect(await findings(memory)).toEqual([
      { name: "records", status: "failed", message: expect.stringMatching(finding) },
    ]);
  });

  test("is content once reindex has made lost vectors again", async () => {
    const store = await closedStore();
    alter(store, "DELETE FROM eventmem_vectors");
    const memory = await open({ store, embedder: new FakeEmbedder() });
    await memory.reindex();
    expect(await findings(memory)).toEqual([]);
  });

  test("finds a damaged file", async () => {
    const store = await closedStore();
    writeFileSync(store, readFileSync(store).fill(0xff, statSync(store).size - 4096));
    expect(await findings(await open({ store }))).toContainEqual(
      expect.objectContaining({ name: "store", status: "failed", message: expect.stringContaining("damaged") }),
    );
  });

  test("tries each model, and goes on after one that fails", async () => {
    const { baseURL } = await mockServer(() => failure(401, "No."));
    const memory = await open({ embedder: { model: "m", baseURL }, llm: new FakeLlm() });
    expect((await memory.doctor()).checks.slice(-2)).toMatchObject([
      { name: "embedder", status: "failed", message: expect.stringContaining("apiKey") },
      { name: "llm", status: "ok" },
    ]);
  });
});
