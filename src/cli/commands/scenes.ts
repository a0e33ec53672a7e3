import { Command } from "commander";
import type { Memory } from "../../index.js";
import { type FilterFlags, isoText, narrowing, positiveNumber, withFilterFlags } from "../flags.js";
import { note, plural } from "../output.js";
import { withSession } from "../session.js";
import type { CommonFlags } from "../settings.js";

type Scene = Awaited<ReturnType<Memory["scenes"]>>["results"][number];

interface SceneFlags extends CommonFlags, FilterFlags {
  maxTokens?: number;
  asOf?: string;
}

function entries(count: number): string {
  return plural(count, "entry", "entries");
}

function formatScene({ id, label, size, spectrum: { abstract, medium, concrete } }: Scene): string {
  return `${id}  ${label}  (${entries(size)}: ${abstract} abstract, ${medium} medium, ${concrete} concrete)`;
}

export const sceneCommand = withFilterFlags(
  new Command("scene")
    .description("print the scene nearest to a query: abstract, medium and concrete entries about one thing")
    .argument("<query...>", "what it should be about"),
)
  .option("--max-tokens <count>", "the budget of the context (default: 1500)", positiveNumber)
  .option("--as-of <time>", "only what was known at this time", isoText)
  .action((words: string[], flags: SceneFlags) =>
    withSession(flags, {}, async ({ memory, userId, show }) => {
      const options = { userId, maxTokens: flags.maxTokens, asOf: flags.asOf, ...narrowing(flags) };
      show(await memory.scene(words.join(" "), options), ({ scene, context }) => {
        if (scene) note(formatScene(scene));
        else note(context === "" ? "Nothing found." : "No scene is about that. These are the nearest entries.");
        return context;
      });
    }),
  );

export const scenesCommand = new Command("scenes")
  .description("list the scenes: clusters of entries about one thing")
  .action((flags: CommonFlags) =>
    withSession(flags, {}, async ({ memory, userId, show }) => {
      show(await memory.scenes({ userId }), ({ results, unclustered }) =>
        [...results.map(formatScene), `${plural(results.length, "scene")}, and ${entries(unclustered)} in none.`].join(
          "\n",
        ),
      );
    }),
  );
