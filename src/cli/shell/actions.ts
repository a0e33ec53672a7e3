import { hasCode, invalidInput } from "../../domain/memory-error.js";
import type { Item } from "../../index.js";
import { exportTo } from "../commands/export.js";
import { formatConflicts, formatTopics } from "../format-topics.js";
import { formatTrace } from "../format-trace.js";
import { formatItem } from "../output.js";
import type { Session } from "../session.js";

const RESULTS = 5;
const PLACE = String.raw`([^\s:>]+)\s*>\s*([^:>]+?)`;
/** "life/home > home: text" or "life/pets: text". A bare "Note: text" has no path, and is all text. */
const PLACED_TEXT = new RegExp(String.raw`^(?:${PLACE}|([^\s:>]+/[^\s:>]*))\s*:\s+(.+)$`);
const SLOT = new RegExp(`^${PLACE}$`);

export interface Shell extends Session {
  conversationId: string;
  /** What the numbers of the last list stand for. */
  listed: Item[];
  lastQuestion?: string;
}

export interface Action {
  /** What follows its name. It is required unless it stands in brackets. */
  takes: string;
  does: string;
  run(shell: Shell, rest: string): Promise<void>;
}

function numbered(shell: Shell, items: Item[]): string {
  shell.listed = items;
  return items.map((item, at) => `${at + 1}. ${formatItem(item)}`).join("\n") || "Nothing found.";
}

function idOf({ listed }: Shell, written: string): string {
  if (!/^\d{1,4}$/.test(written)) return written;
  const item = listed[Number(written) - 1];
  if (!item) throw invalidInput(`The last list has no number ${written}.`, "Use search to get a numbered list.");
  return item.id;
}

async function add({ memory, userId, conversationId, show }: Shell, text: string): Promise<void> {
  show(await memory.add(text, { userId, conversationId, forceExtract: true }), () => "Added.");
}

async function remember(shell: Shell, rest: string): Promise<void> {
  const [, slotTopic, slot, topic = slotTopic, text = rest] = PLACED_TEXT.exec(rest) ?? [];
  const note = await shell.memory.remember(text, { userId: shell.userId, topic, slot });
  shell.show(note, () => numbered(shell, [note]));
}

/** A turn is never rewritten, so updating one means correcting the one fact that was drawn from it. */
async function factToReplace({ memory, userId }: Shell, id: string): Promise<string> {
  const turn = await memory.get(id, { userId });
  const [source] = turn?.kind === "turn" ? turn.sources : [];
  if (!turn || !source) return id;
  const within = { conversationId: source.conversationId, from: turn.saidAt, to: turn.saidAt };
  const { results } = await memory.list({ userId, kind: "fact", ...within, limit: Number.MAX_SAFE_INTEGER });
  const [only, ...others] = results.filter(({ sources }) => sources.some(({ turnId }) => turnId === source.turnId));
  if (only && others.length === 0) return only.id;
  throw invalidInput("That message holds no single fact to update.", "Use facts to find one, or remember a new one.");
}

async function update(shell: Shell, rest: string): Promise<void> {
  const { memory, userId, show } = shell;
  const [, topic, slot, , placed] = PLACED_TEXT.exec(rest) ?? [];
  const [, target = "", text] = /^(\d{1,4}|[0-9a-f]{24})[.:]?\s+(.+)$/.exec(rest) ?? [];
  if (!(slot && placed) && !text) {
    throw invalidInput(
      "update needs a fact and its new text.",
      "Type update 1 <text>, or update life/home > home: <text>.",
    );
  }
  const options = text ? { replaces: await factToReplace(shell, idOf(shell, target)) } : { topic, slot };
  const note = await memory.remember(text ?? (placed as string), { userId, ...options });
  const { results } = await memory.history({ userId, id: note.id });
  show(note, () => numbered(shell, results));
}

async function ask(shell: Shell, question: string): Promise<void> {
  const { memory, userId, show } = shell;
  shell.lastQuestion = question;
  try {
    show(await memory.ask(question, { userId }), ({ answer }) => answer);
  } catch (error) {
    if (!hasCode(error, "LLM_REQUIRED")) throw error;
    show(await memory.recall(question, { userId }), ({ context }) => context || "Nothing found.");
  }
}

async function search(shell: Shell, query: string, options: { explain?: true; kinds?: "fact"[] } = {}): Promise<void> {
  shell.lastQuestion = query;
  const found = await shell.memory.search(query, { userId: shell.userId, limit: RESULTS, focus: true, ...options });
  shell.show(found, ({ results, trace }) => numbered(shell, results) + formatTrace(trace));
}

function explain(shell: Shell, rest: string): Promise<void> {
  const query = rest || shell.lastQuestion;
  if (!query) throw invalidInput("There is no question to explain yet.", "Type explain <question>.");
  return search(shell, query, { explain: true });
}

async function history(shell: Shell, rest: string): Promise<void> {
  const [, topic, slot] = SLOT.exec(rest) ?? [];
  const which = slot ? { topic, slot } : { id: await factToReplace(shell, idOf(shell, rest)) };
  shell.show(await shell.memory.history({ userId: shell.userId, ...which }), ({ results }) => numbered(shell, results));
}

async function topics({ memory, userId, show }: Shell, topic: string): Promise<void> {
  show(await memory.topics({ userId, topic: topic || undefined }), formatTopics);
}

async function conflicts({ memory, userId, show }: Shell): Promise<void> {
  show(await memory.conflicts({ userId }), formatConflicts);
}

export const ACTIONS: ReadonlyMap<string, Action> = new Map(
  Object.entries<Action>({
    add: { takes: "<message>", does: "store something that you say", run: add },
    remember: { takes: "<fact>", does: 'file a fact; start it with "topic > slot:" to say where', run: remember },
    ask: { takes: "<question>", does: "get the LLM's answer or, without one, the evidence", run: ask },
    search: { takes: "<query>", does: "list the best items within the query's topic", run: search },
    facts: {
      takes: "<query>",
      does: "as search, for facts alone",
      run: (shell, query) => search(shell, query, { kinds: ["fact"] }),
    },
    update: { takes: "<number> <text>", does: 'correct a fact of the last list, or "topic > slot:"', run: update },
    history: { takes: "<number>", does: 'list the versions of a fact, or of "topic > slot"', run: history },
    explain: { takes: "[query]", does: "show the branches and signals behind a search", run: explain },
    topics: { takes: "[topic]", does: "show the topic tree", run: topics },
    conflicts: { takes: "", does: "list the facts that cannot all be true", run: conflicts },
    export: {
      takes: "[file]",
      does: "write the whole memory as JSON lines",
      run: (shell, file) => exportTo(shell, file || undefined),
    },
  }),
);
