import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { mockServer } from "../adapters/mock-server.js";
import { eventmem } from "../support/command.js";
import { tempFolder } from "../support/memories.js";
import { HOSTILE, hostileData, TINY } from "./evaluating.js";

function locomo(args: string[], env?: Record<string, string>) {
  return eventmem(["locomo", "--data", TINY, "--out", tempFolder(), ...args], env);
}

function replying(content: string) {
  return mockServer(() => ({
    body: { choices: [{ message: { content } }], usage: { prompt_tokens: 100, completion_tokens: 2 } },
  }));
}

test("it prints recall by category, writes both files, and leaves the person's store and servers alone", async () => {
  const [home, out] = [tempFolder(), tempFolder()];
  const qdrant = await mockServer(() => ({ status: 500, body: {} }));
  writeFileSync(join(home, "config.json"), JSON.stringify({ retention: { days: 1 } }));
  const { status, stdout } = await locomo(["--data", hostileData(), "--out", out], {
    EVENTMEM_STORE: join(home, "memory.db"),
    EVENTMEM_CONFIG: join(home, "config.json"),
    EVENTMEM_QDRANT_URL: qdrant.baseURL,
  });
  expect(status).toBe(0);
  expect(stdout).toContain("Evidence labels mended: 2, dropped: 2.");
  expect(stdout).toMatch(/R@10 \| +500 tokens \| 1,000 tokens \| 2,000 tokens \| 4,000 tokens/);
  expect(stdout).toMatch(/\| temporal +\| +1 (\| 1\.000 ±0\.000 ){5}\|/);
  expect([readdirSync(home), qdrant.calls]).toEqual([["config.json"], []]);
  expect(JSON.parse(readFileSync(join(out, "results.json"), "utf8")).presets[0].questions).toHaveLength(7);
  const page = readFileSync(join(out, "report.html"), "utf8");
  expect(page).toContain("onerror");
  expect(page).not.toContain(HOSTILE);
});

test("the judge has its own server, which never sees the answering model's key", async () => {
  const [answerer, judge] = [await replying("a tandem"), await replying('{"verdict":"correct"}')];
  const { status, stdout } = await locomo(
    ["--json", "--rules", "--model", "small", "--base-url", answerer.baseURL, "--judge-base-url", judge.baseURL],
    { EVENTMEM_API_KEY: "secret-key", EVENTMEM_JUDGE_MODEL: "large" },
  );
  expect(status).toBe(0);
  expect(JSON.parse(stdout).presets[0].costs).toEqual({
    answer: { calls: 7, inputTokens: 700, outputTokens: 14, reused: 0, failed: 0 },
    judge: { calls: 6, inputTokens: 600, outputTokens: 12, reused: 0, failed: 0 },
  });
  expect(answerer.calls[0]!.headers.authorization).toBe("Bearer secret-key");
  expect([judge.calls[0]!.body.model, judge.calls[0]!.headers.authorization]).toEqual(["large", undefined]);
  expect(stdout).not.toContain("secret-key");
});

test("a run with failed calls prints its figures and exits with 1", async () => {
  const { baseURL } = await replying("no verdict here");
  const { status, stdout, stderr } = await locomo(["--preset", "full", "--model", "small", "--base-url", baseURL]);
  expect([status, stdout, stderr]).toEqual([
    1,
    expect.stringContaining("BLEU-1"),
    expect.stringContaining("6 failures"),
  ]);
});

test("--dry-run prints the calls of each stage and makes none", async () => {
  const { baseURL, calls } = await replying("");
  const { stdout } = await locomo(["--dry-run", "--model", "small", "--base-url", baseURL]);
  expect(stdout).toMatch(/ours: build +\| +[1-9].*\n\| ours: answer +\| +7 .*\n\| ours: judge +\| +6 /);
  expect(calls).toEqual([]);
});

test.each([
  [["--preset", "best"], 2, "ours, deep"],
  [["--questions", "0"], 2, "1 or more"],
  [["--preset", "dense"], 1, "needs an embedder"],
  [["--judge-model", "large"], 1, "--model"],
  [["--out", TINY], 1, "--out"],
])("%j is refused with the remedy", async (args, status, remedy) => {
  expect(await locomo(args)).toEqual({ status, stdout: "", stderr: expect.stringContaining(remedy) });
});
