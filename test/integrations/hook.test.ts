import { execFile } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { mockServer } from "../adapters/mock-server.js";
import { COMMAND, eventmem } from "../support/command.js";
import { open, tempFolder, textsOf } from "../support/memories.js";

function setUp() {
  const folder = tempFolder();
  const store = join(folder, "memory.db");
  const hook = (event: unknown, args: string[] = [], env = {}) =>
    new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
      const options = { env: { EVENTMEM_STORE: store, EVENTMEM_USER: "ana", EVENTMEM_EMBEDDER: "none", ...env } };
      const child = execFile(process.execPath, [COMMAND, "hook", ...args], options, (_, stdout, stderr) =>
        resolve({ status: child.exitCode, stdout, stderr }),
      );
      child.stdin!.end(typeof event === "string" ? event : JSON.stringify(event));
    });
  const ending = (sessionId: string, cwd: string, texts: string[]) => {
    const lines = texts.map((content, at) => {
      const role = at % 2 ? "assistant" : "user";
      const timestamp = `2025-03-09T10:0${at}:00Z`;
      return { type: role, sessionId, uuid: `${sessionId}-${at}`, timestamp, cwd, message: { role, content } };
    });
    const transcript_path = join(folder, `${sessionId}.jsonl`);
    const records = [{ type: "file-history-snapshot" }, ...lines];
    writeFileSync(transcript_path, records.map((line) => JSON.stringify(line)).join("\n"));
    return { hook_event_name: "SessionEnd", session_id: sessionId, cwd, transcript_path, reason: "other" };
  };
  const briefing = async (cwd: string, env = {}) => {
    const { stdout } = await hook({ hook_event_name: "SessionStart", source: "startup", cwd }, [], env);
    const { hookEventName, additionalContext } = JSON.parse(stdout).hookSpecificOutput;
    expect(hookEventName).toBe("SessionStart");
    return additionalContext as string;
  };
  return { store, hook, ending, briefing };
}

const QUIET = { status: 0, stdout: "", stderr: "" };

test("a session is imported at its end, and briefs the next one in the same project", async () => {
  const { store, hook, ending, briefing } = setUp();
  const shop = ["We decided to store prices as integer cents in the orders table.", "I changed the Prisma schema."];
  expect(await hook(ending("one", "/code/shop", shop))).toEqual(QUIET);
  await hook(ending("two", "/code/game", ["The sprites flicker on level three.", "I fixed the Zanzibar shader."]));
  const memory = await open({ store });
  expect(await memory.status()).toMatchObject({ turns: 4, pending: 0, events: 2, summaries: 1 });
  await memory.add("I am allergic to peanuts.", { userId: "ana", forceExtract: true });

  const context = await briefing("/code/shop/src", { CLAUDE_PROJECT_DIR: "/code/shop" });
  expect(context).toMatch(/allergic to peanuts.*integer cents.*Prisma/s);
  expect(context).not.toMatch(/sprites|Zanzibar/);

  await hook(ending("one", "/code/shop", [...shop, `${context}\nNow add refunds.`]));
  expect((await textsOf(memory, "turn")).filter((text) => /cents|refunds/.test(text))).toEqual([
    shop[0],
    "Now add refunds.",
  ]);
});

test("a session that import picked up briefs its own project and no other", async () => {
  const { store, ending, briefing } = setUp();
  const { transcript_path } = ending("one", "/code/shop", ["We decided to store prices as integer cents."]);
  await eventmem(["import", transcript_path, "--store", store, "--user", "ana"]);
  await eventmem(["add", "I am allergic to peanuts.", "--flush", "--store", store, "--user", "ana"]);

  expect(await briefing("/code/shop")).toMatch(/earlier sessions in this project.*integer cents/s);
  expect(await briefing("/code/game")).not.toContain("integer cents");
});

test("a briefing stays under Claude Code's 10,000 characters", async () => {
  const { store, briefing } = setUp();
  const memory = await open({ store });
  const metadata = { project: "/code/shop" };
  for (let n = 0; n < 200; n++) {
    await memory.remember(
      `Rule ${n}: ${"keep it short ".repeat(9)}`,
      n % 2 ? { userId: "ana", metadata } : { userId: "ana" },
    );
  }
  await memory.add(`Look ${"-".repeat(20_000)} here.`, { userId: "ana", metadata });
  const { length } = await briefing("/code/shop");
  expect(length).toBeGreaterThan(3000);
  expect(length).toBeLessThan(10_000);
});

test("with no store, no transcript or an unused session it is quiet and creates nothing", async () => {
  const { store, hook, ending } = setUp();
  const unused = ending("one", "/code/shop", []);
  expect(await hook({ hook_event_name: "SessionStart", cwd: "/code/shop" })).toEqual(QUIET);
  expect(await hook(unused)).toEqual(QUIET);
  expect(await hook({ ...unused, transcript_path: `${unused.transcript_path}.gone` })).toEqual(QUIET);
  expect(existsSync(store)).toBe(false);
});

test("a failure is told, and never with the status 2 that would block Claude Code", async () => {
  const { hook, ending } = setUp();
  const broken = ending("one", "/code/shop", []);
  writeFileSync(broken.transcript_path, "not a transcript");
  const failed = (cause: string) => ({ status: 1, stdout: "", stderr: expect.stringContaining(cause) });
  expect(await hook("{")).toEqual(failed("no JSON event"));
  expect(await hook({ hook_event_name: "Stop" })).toEqual(failed("SessionEnd"));
  expect(await hook("", ["--colour"])).toEqual(failed("--colour"));
  expect(await hook(broken)).toEqual(failed("one.jsonl"));
});

test("when the model does not answer in time, the turns are stored and the work stays queued", async () => {
  const { store, hook, ending } = setUp();
  const { baseURL } = await mockServer(() => undefined);
  const args = ["--model", "m", "--base-url", baseURL, "--max-time", "1s"];
  const result = await hook(ending("one", "/code/shop", ["I keep bees."]), args);
  expect(result).toMatchObject({ status: 0, stderr: expect.stringContaining("stays queued") });
  expect(await (await open({ store })).status()).toMatchObject({ turns: 1, pending: 1, failed: 0 });
});
