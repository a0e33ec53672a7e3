import { once } from "node:events";
import { Command, Option } from "commander";
import { hasCode } from "../../domain/memory-error.js";
import type { Memory, Progress } from "../../index.js";
import { wholeNumber } from "../flags.js";
import { plural } from "../output.js";
import { type Session, withSession } from "../session.js";
import { type CommonFlags, isMissingFile, memoryOptionsFrom } from "../settings.js";
import { stopSignal } from "../stop-signal.js";

type Diagnosis = Awaited<ReturnType<Memory["doctor"]>>;
type ReindexReport = Awaited<ReturnType<Memory["reindex"]>>;

interface WorkerFlags extends CommonFlags {
  concurrency?: number;
  logLevel: string;
}

interface ReindexFlags extends CommonFlags {
  embedded?: boolean;
  force?: boolean;
  dryRun?: boolean;
}

async function runWorker(flags: WorkerFlags): Promise<void> {
  const { pino, destination } = await import("pino");
  const logger = pino({ level: flags.logLevel, name: "eventmem" }, destination({ dest: 2, sync: true }));
  const { limits } = memoryOptionsFrom(flags);
  const access = {
    create: true,
    worker: true,
    limits: { ...limits, concurrency: flags.concurrency ?? limits?.concurrency },
    logger,
    // The logger is told of each problem already, and nothing but JSON lines may share its stream.
    onError: undefined,
    onProgress: (progress: Progress): void =>
      logger[progress.stage === "download" ? "debug" : "info"](progress, "progress"),
  };
  await withSession(flags, access, async () => {
    const stop = stopSignal();
    logger.info("worker started");
    await once(stop, "abort");
  });
  logger.info("worker stopped");
}

const workerCommand = new Command("worker")
  .description("do all users' background work until SIGTERM, with JSON logs on standard error")
  .addOption(
    new Option("--concurrency <count>", "jobs and model calls at one time (default: 4)")
      .argParser(wholeNumber)
      .env("EVENTMEM_CONCURRENCY"),
  )
  .addOption(
    new Option("--log-level <level>", '"debug" adds a line for each job')
      .choices(["debug", "info", "warn", "silent"])
      .default("info")
      .env("EVENTMEM_LOG_LEVEL"),
  )
  .action(runWorker);

function formatReindex({ embedder, index, records, tokens, dryRun }: ReindexReport): string {
  const work = `${plural(records, "record")} (${plural(tokens, "token")}) with ${embedder}`;
  const place = index === "embedded" ? "the embedded index" : `Qdrant at ${index}`;
  return dryRun ? `Would embed ${work}, and use ${place}.` : `Embedded ${work}. The store uses ${place}.`;
}

/** The flags name where to go, so the store is opened without them: it may refuse that embedder until it has moved. */
function runReindex(flags: ReindexFlags): Promise<void> {
  const { embedder = "local" as const, qdrant } = memoryOptionsFrom(flags);
  const { embedded, force, dryRun } = flags;
  const serverToClear = embedded && !dryRun ? qdrant : undefined;
  return withSession(flags, { embedder: false, qdrant: serverToClear }, async ({ memory, bars, show }) => {
    const target = { embedder, qdrant: embedded ? (false as const) : qdrant, force };
    const plan = await memory.reindex({ ...target, dryRun: true });
    bars.expect("embed", plan.records);
    show(dryRun ? plan : await memory.reindex(target), formatReindex);
  });
}

const reindexCommand = new Command("reindex")
  .description("move all users to the embedder and index that the options name, and mend the index")
  .option("--embedded", "move from Qdrant to the embedded index")
  .option("--force", "embed again even what this embedder has embedded")
  .option("--dry-run", "show what it would cost, and change nothing")
  .action(runReindex);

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

const doctorCommand = new Command("doctor")
  .description("check the models, the index and the records of all users, or of --user")
  .action(runDoctor);

const backupCommand = new Command("backup")
  .description("copy the store to a new SQLite file while it is in use")
  .argument("<file>", "the copy, which must not exist yet")
  .action((file: string, flags: CommonFlags) =>
    withSession(flags, { embedder: false, qdrant: undefined }, async ({ memory, show }) => {
      show(await memory.backup(file), ({ path, bytes }) => `Wrote ${plural(bytes, "byte")} to ${path}.`);
    }),
  );

export const operateCommands: Command[] = [workerCommand, reindexCommand, doctorCommand, backupCommand];
