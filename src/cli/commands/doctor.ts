import { Command } from "commander";
import { hasCode } from "../../domain/memory-error.js";
import type { Memory } from "../../index.js";
import { type Session, withSession } from "../session.js";
import { type CommonFlags, isMissingFile, memoryOptionsFrom } from "../settings.js";

type Diagnosis = Awaited<ReturnType<Memory["doctor"]>>;

function formatDiagnosis({ checks }: Diagnosis): string {
  return checks.map(({ status, name, message }) => `${status.padEnd(8)} ${name.padEnd(9)} ${message}`).join("\n");
}

/** `known` are findings from before the store was opened. */
async function diagnose({ memory, show }: Session, userId?: string, ...known: Diagnosis["checks"]): Promise<void> {
  const found = await memory.doctor({ userId });
  const checks = found.checks.map((check) => known.find(({ name }) => name === check.name) ?? check);
  const ok = checks.every(({ status }) => status !== "failed");
  show({ ok, checks }, formatDiagnosis);
  if (!ok) process.exitCode = 1;
}

async function runDoctor(flags: CommonFlags, command: Command): Promise<void> {
  const userId = command.getOptionValueSource("user") === "default" ? undefined : flags.user;
  const { store } = memoryOptionsFrom(flags);
  if (isMissingFile(store)) {
    const message = `There is no store at ${store} yet. eventmem import or eventmem add makes one.`;
    return withSession(flags, { store: ":memory:" }, (session) =>
      diagnose(session, userId, { name: "store", status: "warning", message }),
    );
  }
  await withSession(flags, {}, (session) => diagnose(session, userId)).catch((error) => {
    if (!hasCode(error, "EMBEDDER_MISMATCH")) throw error;
    return withSession(flags, { embedder: false }, (session) =>
      diagnose(session, userId, { name: "embedder", status: "failed", message: error.message }),
    );
  });
}

export const doctorCommand = new Command("doctor")
  .description("check the models, the index and the records of all users, or of --user")
  .action(runDoctor);
