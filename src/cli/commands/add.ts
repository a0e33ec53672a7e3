import { Command, Option } from "commander";
import { isoText, jsonObject } from "../flags.js";
import { readText } from "../inputs.js";
import { plural } from "../output.js";
import { withSession } from "../session.js";
import type { CommonFlags } from "../settings.js";

interface AddFlags extends CommonFlags {
  conversation?: string;
  speaker?: string;
  role?: "user" | "assistant";
  at?: string;
  id?: string;
  metadata?: Record<string, unknown>;
  flush?: boolean;
}

export const addCommand = new Command("add")
  .description("store one message")
  .argument("<text...>", 'the message, or "-" to read it from standard input')
  .option("--conversation <id>", 'its conversation (default: "default")')
  .option("--speaker <name>", "who said it")
  .addOption(new Option("--role <role>", "the speaker's role").choices(["user", "assistant"]))
  .option("--at <time>", "when it was said (default: now)", isoText)
  .option("--id <id>", "your id for it, so that adding it again changes nothing")
  .option("--metadata <json>", "a JSON object to keep with it", jsonObject)
  .option("--flush", "also close its event, and wait until it is extracted and embedded")
  .action(async (words: string[], flags: AddFlags, command: Command) => {
    const content = await readText(words, command);
    const { speaker, role, at, id, metadata, conversation: conversationId } = flags;
    await withSession(flags, { create: true }, async ({ memory, userId, show, finishWork }) => {
      const result = await memory.add({ content, speaker, role, at, id }, { userId, conversationId, metadata });
      if (flags.flush) await finishWork();
      show(result, ({ added, duplicates }) => (duplicates > 0 ? "Already stored." : `Added ${plural(added, "turn")}.`));
    });
  });
