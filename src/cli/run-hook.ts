import { existsSync } from "node:fs";
import { open } from "node:fs/promises";
import { resolve } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { z } from "zod";
import { identifier, parseInput } from "../domain/input.js";
import { invalidInput } from "../domain/memory-error.js";
import type { Memory } from "../index.js";
import { sessionBriefing } from "../integrations/claude-code-briefing.js";
import { note } from "./output.js";
import { withSession } from "./session.js";
import { type CommonFlags, isMissingFile, memoryOptionsFrom } from "./settings.js";

export interface HookFlags extends CommonFlags {
  maxTime: number;
}

const cwd = z.string().optional();
const hookEvent = z.discriminatedUnion(
  "hook_event_name",
  [
    z.object({ hook_event_name: z.literal("SessionStart"), cwd }),
    z.object({ hook_event_name: z.literal("SessionEnd"), cwd, session_id: identifier, transcript_path: z.string() }),
  ],
  'must be "SessionStart" or "SessionEnd"',
);

type HookEvent = z.output<typeof hookEvent>;
type SessionEnd = Extract<HookEvent, { hook_event_name: "SessionEnd" }>;

async function readEvent(): Promise<HookEvent> {
  const event = process.stdin.isTTY ? undefined : await json(process.stdin).catch(() => undefined);
  if (event !== undefined) return parseInput(hookEvent, event, "hook");
  throw invalidInput(
    "hook: standard input holds no JSON event.",
    "Name this command in Claude Code's SessionStart and SessionEnd hooks, which send one.",
  );
}

/** Claude Code's `cwd` follows the session into subfolders, and its variable does not. */
function projectOf(event: HookEvent): string {
  return resolve(process.env.CLAUDE_PROJECT_DIR || event.cwd || ".");
}

async function startSession(flags: HookFlags, event: HookEvent): Promise<void> {
  if (isMissingFile(memoryOptionsFrom(flags).store)) return;
  // The user is waiting, so no model is loaded and no server is asked.
  await withSession(flags, { embedder: false, qdrant: undefined, llm: false }, async ({ memory, userId }) => {
    const additionalContext = await sessionBriefing(memory, userId, projectOf(event));
    const hookSpecificOutput = { hookEventName: "SessionStart", additionalContext };
    if (additionalContext) process.stdout.write(`${JSON.stringify({ hookSpecificOutput })}\n`);
  });
}

/** A session in which nothing was typed leaves no transcript, or one of bookkeeping lines, which is no import. */
async function isUnused(transcript: string): Promise<boolean> {
  if (!existsSync(transcript)) return true;
  const file = await open(transcript);
  try {
    for await (const line of file.readLines()) {
      if (line.trim() !== "" && (!line.startsWith("{") || line.includes('"message"'))) return false;
    }
    return true;
  } finally {
    await file.close();
  }
}

/** This session first, and then what earlier ones had no time for. */
async function consolidate(memory: Memory, userId: string, conversationId: string, maxMs: number): Promise<void> {
  await memory.endConversation({ userId, conversationId });
  await memory.work({ userId, maxMs });
}

async function endSession(flags: HookFlags, event: SessionEnd): Promise<void> {
  if (await isUnused(event.transcript_path)) return;
  await withSession(flags, { create: true, wordsIfMismatched: true }, async ({ memory, userId, show }) => {
    const timeUp = delay(flags.maxTime, "time is up", { ref: false });
    const report = await memory.importFile(event.transcript_path, { userId, metadata: { project: projectOf(event) } });
    show(report, () => "");
    if (await Promise.race([consolidate(memory, userId, event.session_id, flags.maxTime), timeUp])) {
      note("The session is stored and can be searched. The rest of the work on it stays queued for the next run.");
    }
  });
}

export async function runHook(flags: HookFlags): Promise<void> {
  const event = await readEvent();
  await (event.hook_event_name === "SessionStart" ? startSession(flags, event) : endSession(flags, event));
}
