import { Command } from "commander";
import type { Options } from "../../operations.js";
import {
  decimal,
  type FilterFlags,
  isoText,
  jsonObject,
  narrowing,
  repeated,
  wholeNumber,
  withFilterFlags,
} from "../flags.js";
import { formatConflicts, formatTopics } from "../format-topics.js";
import { readText } from "../inputs.js";
import { formatItem, formatItems } from "../output.js";
import { withSession } from "../session.js";
import type { CommonFlags } from "../settings.js";

interface RememberFlags extends CommonFlags, Omit<Options<"remember">, "userId"> {
  flush?: boolean;
}

interface DescribeFlags extends CommonFlags {
  alias?: string[] | false;
  parent?: string[] | false;
}

interface ReadFlags extends CommonFlags {
  asOf?: string;
  subject?: string;
}

function readingCommand(name: string, description: string): Command {
  return new Command(name).description(description).option("--as-of <time>", "as it stood at this time", isoText);
}

const rememberCommand = new Command("remember")
  .description("file a fact yourself")
  .argument("<text...>", 'the fact, or "-" to read it from standard input')
  .option("--subject <name>", "whom or what it is about (default: the user)")
  .option("--topic <path>", "where to file it, such as life/pets (default: by similarity)")
  .option("--slot <name>", "an attribute with one value at a time, so that a later fact supersedes this one")
  .option("--value <text>", "what fills the slot")
  .option("--replaces <id>", "the fact or relation that this corrects")
  .option("--at <time>", "when it was said (default: now)", isoText)
  .option("--importance <share>", "from 0 to 1", decimal)
  .option("--abstraction <share>", "from 0, a single happening, to 1, who someone is", decimal)
  .option("--metadata <json>", "a JSON object to keep with it", jsonObject)
  .option("--flush", "also wait until everything is extracted and embedded")
  .action(async (words: string[], flags: RememberFlags, command: Command) => {
    const text = await readText(words, command);
    const { subject, topic, slot, value, replaces, at, importance, abstraction, metadata } = flags;
    const options = { subject, topic, slot, value, replaces, at, importance, abstraction, metadata };
    await withSession(flags, { create: true }, async ({ memory, userId, show, finishWork }) => {
      const note = await memory.remember(text, { userId, ...options });
      if (flags.flush) await finishWork();
      show(note, formatItem);
    });
  });

const topicsCommand = withFilterFlags(readingCommand("topics", "show the topic tree, with a summary of each branch"))
  .argument("[topic]", "only this branch and those under it")
  .option("--items <count>", "show each branch's latest entries instead of its summary", wholeNumber)
  .action((topic: string | undefined, flags: ReadFlags & FilterFlags & { items?: number }) =>
    withSession(flags, { embedder: false }, async ({ memory, userId, show }) => {
      const { asOf, items } = flags;
      show(await memory.topics({ userId, topic, asOf, items, ...narrowing(flags) }), formatTopics);
    }),
  );

function addTo(value: string, earlier: string[] | false | undefined): string[] {
  return repeated(value, earlier || []);
}

const describeTopicCommand = new Command("describe-topic")
  .description("give a topic aliases and further parents; a list that you give replaces the old one")
  .argument("<topic>", "a path such as life/pets")
  .option("--alias <words>", "another name for it; may be repeated", addTo)
  .option("--no-alias", "take its aliases away")
  .option("--parent <topic>", "a further topic that it belongs under; may be repeated", addTo)
  .option("--no-parent", "take its further parents away")
  .action((topic: string, flags: DescribeFlags) =>
    withSession(flags, { create: true, embedder: false }, async ({ memory, userId, show }) => {
      const [aliases, parents] = [flags.alias, flags.parent].map((list) => (list === false ? [] : list));
      await memory.describeTopic(topic, { userId, aliases, parents });
      const { results } = await memory.topics({ userId, topic });
      show(undefined, () => formatTopics({ results }));
    }),
  );

const historyCommand = readingCommand("history", "list the values that a slot has had, oldest first")
  .option("--topic <path>", "the slot's topic, such as life/home")
  .option("--slot <name>", "the slot, such as home")
  .option("--subject <name>", "whose values (default: everyone's)")
  .option("--id <id>", "instead of --topic and --slot: any one version of a fact")
  .action((flags: ReadFlags & { topic?: string; slot?: string; id?: string }, command: Command) => {
    const { topic, slot, subject, id, asOf } = flags;
    if (!id && !(topic && slot)) command.error("error: give --topic and --slot, or --id");
    return withSession(flags, { embedder: false }, async ({ memory, userId, show }) => {
      show(await memory.history({ userId, topic, slot, subject, id, asOf }), ({ results }) => formatItems(results));
    });
  });

const conflictsCommand = readingCommand("conflicts", "list the facts that cannot be ordered or look contradictory")
  .option("--topic <path>", "only this topic and the paths under it")
  .option("--subject <name>", "only what is about this subject")
  .action((flags: ReadFlags & { topic?: string }) =>
    withSession(flags, { embedder: false }, async ({ memory, userId, show }) => {
      const { topic, subject, asOf } = flags;
      show(await memory.conflicts({ userId, topic, subject, asOf }), formatConflicts);
    }),
  );

export const topicCommands: Command[] = [
  rememberCommand,
  topicsCommand,
  describeTopicCommand,
  historyCommand,
  conflictsCommand,
];
