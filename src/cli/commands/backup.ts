import { Command } from "commander";
import { plural } from "../output.js";
import { withSession } from "../session.js";
import type { CommonFlags } from "../settings.js";

export const backupCommand = new Command("backup")
  .description("copy the store to a new SQLite file while it is in use")
  .argument("<file>", "the copy, which must not exist yet")
  .action((file: string, flags: CommonFlags) =>
    withSession(flags, { embedder: false, qdrant: undefined }, async ({ memory, show }) => {
      show(await memory.backup(file), ({ path, bytes }) => `Wrote ${plural(bytes, "byte")} to ${path}.`);
    }),
  );
