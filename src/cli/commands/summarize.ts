import { setTimeout as sleep } from "node:timers/promises";
import { Command, Option } from "commander";
import { hasCode, messageOf } from "../../domain/memory-error.js";
import { allUsersOption, duration, wholeNumber } from "../flags.js";
import { formatEstimate, formatItems, note, plural } from "../output.js";
import { type Session, withSession } from "../session.js";
import type { CommonFlags } from "../settings.js";
import { stopSignal } from "../stop-signal.js";

interface SummarizeFlags extends CommonFlags {
  every?: number;
  timeWindow?: number;
  topK?: number;
  retrievalScope?: "historical" | "global";
  one?: boolean;
  allUsers?: boolean;
  dryRun?: boolean;
}

async function summarizeOnce({ memory, userId, show }: Session, flags: SummarizeFlags): Promise<void> {
  const result = await memory.summarize({
    userId: flags.allUsers ? undefined : userId,
    timeWindow: flags.timeWindow && flags.timeWindow / 1000,
    topK: flags.topK,
    retrievalScope: flags.retrievalScope,
    processAll: !flags.one,
    dryRun: flags.dryRun,
  });
  show(result, ({ summaries, estimate }) =>
    estimate
      ? `Would summarise ${plural(estimate.windows, "window")}, after extracting ${plural(estimate.turns, "waiting turn")}. ` +
        formatEstimate(estimate)
      : formatItems(summaries, "Every window already has its summary."),
  );
}

/** A round that fails is reported, and the next one takes up its work. */
async function summarizeEvery(session: Session, flags: SummarizeFlags, everyMs: number): Promise<void> {
  const stop = stopSignal();
  stop.addEventListener("abort", () => void session.memory.close());
  while (!stop.aborted) {
    await summarizeOnce(session, flags).catch(
      (error) => hasCode(error, "CLOSED") || note(`Warning: ${messageOf(error)}`),
    );
    await sleep(Math.min(everyMs, 2 ** 31 - 1), undefined, { signal: stop }).catch(() => undefined);
  }
}

export const summarizeCommand = new Command("summarize")
  .description("write the summaries that are missing; safe to run from cron")
  .option("--every <time>", "keep running, with this long between rounds, such as 1h", duration)
  .option("--time-window <time>", "the length of a window (default: the stored one, at first 1h)", duration)
  .option(
    "--top-k <count>",
    "related entries that seed a window (default: the stored number, at first 15)",
    wholeNumber,
  )
  .addOption(
    new Option("--retrieval-scope <scope>", '"global" also takes seeds from later events').choices([
      "historical",
      "global",
    ]),
  )
  .option("--one", "do only the earliest window that lacks a summary")
  .addOption(allUsersOption())
  .addOption(new Option("--dry-run", "show what it would cost, and change nothing").conflicts("every"))
  .action((flags: SummarizeFlags) =>
    withSession(flags, {}, (session) =>
      flags.every ? summarizeEvery(session, flags, flags.every) : summarizeOnce(session, flags),
    ),
  );
