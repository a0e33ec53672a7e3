import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, test } from "@jest/globals";
import { FakeLlm } from "../../src/testing/index.js";
import { mockServer } from "../adapters/mock-server.js";
import { COMMAND, eventmem } from "../support/command.js";
import { open, tempFolder } from "../support/memories.js";

const completion = (content: string) => ({ body: { choices: [{ message: { content }, finish_reason: "stop" }] } });

test("eventmem worker logs JSON, and on SIGTERM gives back the job that it holds", async () => {
  const store = join(tempFolder(), "store.db");
  const app = await open({ store, llm: new FakeLlm() });
  for (const userId of ["ana", "ben"]) await app.add("I keep bees.", { userId, forceSegment: true });
  const { baseURL, calls } = await mockServer(() => {
    if (calls.length === 1) return completion('{"entries":[]}');
    worker.kill("SIGTERM");
    return undefined;
  });
  const flags = ["--store", store, "--embedder", "none", "--model", "m", "--base-url", baseURL, "--concurrency", "1"];
  const worker = spawn(process.execPath, [COMMAND, "worker", ...flags], { env: {}, timeout: 50_000 });
  const [log, [status]] = await Promise.all([text(worker.stderr), once(worker, "close")]);
  expect(status).toBe(0);
  expect(
    log
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { msg: "worker started" },
    { msg: "progress", stage: "extract", userId: "ana", done: 1 },
    { msg: "worker stopped" },
  ]);
  expect(await app.work({ maxMs: 30_000 })).toEqual({ pending: 0 });
});

test("a memory that is never closed lets its process end, also while its model is down", async () => {
  const script = `const { openMemory } = await import("./dist/src/index.js");
    const llm = { fingerprint: "down", complete: () => Promise.reject(new Error("Down.")) };
    const memory = await openMemory({ store: ":memory:", embedder: false, llm, onError: ({ code }) => console.log(code) });
    await memory.add("I keep bees.", { userId: "ana", forceSegment: true });
    await memory.work({ maxMs: 600000 });`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
    timeout: 30_000,
  });
  expect(stdout).toContain("PROVIDER_UNAVAILABLE");
});

test.each([
  ["openai", "gpt-4o-mini"],
  ["ollama", "llama3.1:8b"],
])("config/%s.json passes doctor against a server that speaks the protocol", async (name, model) => {
  const { baseURL, calls } = await mockServer(({ url, body }) =>
    url.endsWith("/embeddings")
      ? { body: { data: [{ index: 0, embedding: Array(body.dimensions).fill(1) }] } }
      : completion("OK"),
  );
  const store = join(tempFolder(), "store.db");
  const flags = ["--config", `config/${name}.json`, "--store", store, "--base-url", baseURL, "--json"];
  const env: Record<string, string> = name === "openai" ? { EVENTMEM_EMBEDDER: "", OPENAI_BASE_URL: baseURL } : {};
  const { status, stdout } = await eventmem(["doctor", ...flags], env);
  expect({ status, ...JSON.parse(stdout) }).toMatchObject({ status: 0, ok: true });
  expect(calls.at(-1)?.body.model).toBe(model);
  expect(calls).toHaveLength(name === "openai" ? 2 : 1);
});
