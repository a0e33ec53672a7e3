import { Command } from "commander";
import type { Progress } from "../../index.js";
import { note } from "../output.js";
import { withSession } from "../session.js";
import type { CommonFlags } from "../settings.js";
import { runPrompt } from "../shell/prompt.js";

/** Bars for background work would draw over the prompt. Only a download is long enough to need a word. */
function announceDownload(): (progress: Progress) => void {
  let isAnnounced = false;
  return ({ stage }) => {
    if (stage !== "download" || isAnnounced) return;
    isAnnounced = true;
    note("Downloading the local model. This happens once.");
  };
}

export const shellCommand = new Command("shell")
  .description("add, ask, update, explain and export at a prompt, or from piped lines")
  .option("--conversation <id>", "the conversation that add goes to", "default")
  .action((flags: CommonFlags & { conversation: string }) =>
    withSession(flags, { create: true, worker: true, onProgress: announceDownload() }, async (session) => {
      const isInteractive = process.stdin.isTTY === true;
      const failures = await runPrompt({ ...session, conversationId: flags.conversation, listed: [] }, isInteractive);
      // A script has no other way to learn that a line failed.
      if (failures > 0 && !isInteractive) process.exitCode = 1;
    }),
  );
