import { Command } from "commander";
import { allUsersOption } from "../flags.js";
import { formatEstimate, formatItems, plural } from "../output.js";
import { withSession } from "../session.js";
import type { CommonFlags } from "../settings.js";

export const endConversationCommand = new Command("end-conversation")
  .description("extract and summarise a conversation at once")
  .option("--conversation <id>", 'which one (default: "default")')
  .action((flags: CommonFlags & { conversation?: string }) =>
    withSession(flags, {}, async ({ memory, userId, show }) => {
      const result = await memory.endConversation({ userId, conversationId: flags.conversation });
      show(result, ({ summaries }) => formatItems(summaries, "There was nothing new to summarise."));
    }),
  );

export const rebuildCommand = new Command("rebuild")
  .description("derive events, entries and summaries again, for example with an LLM in place of the rules")
  .addOption(allUsersOption())
  .option("--dry-run", "show what it would cost, and change nothing")
  .action((flags: CommonFlags & { allUsers?: boolean; dryRun?: boolean }) =>
    withSession(flags, {}, async ({ memory, userId, bars, show }) => {
      const scope = { userId: flags.allUsers ? undefined : userId };
      const plan = await memory.rebuild({ ...scope, dryRun: true });
      bars.expect("extract", plan.turns);
      show(flags.dryRun ? plan : await memory.rebuild(scope), ({ turns, events, estimate, dryRun }) => {
        const work = `${plural(events, "event")} from ${plural(turns, "turn")}`;
        return dryRun ? `Would rebuild ${work}. ${formatEstimate(estimate)}` : `Rebuilt ${work}.`;
      });
    }),
  );
