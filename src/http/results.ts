import { z } from "zod";
import { ITEM_KINDS } from "../domain/records.js";
import type { Item, Memory } from "../index.js";
import type { Method } from "./methods.js";
import { STATUS_OF } from "./refusal.js";

const text = z.string();
const texts = z.array(text);
const count = z.int();
const range = z.object({ from: text, to: text });
const kind = z.enum(ITEM_KINDS);
const cursor = text.optional().describe("Pass it back for the next page. Absent on the last.");
const warnings = texts.optional().describe("What the call had to do without.");
const trace = z.looseObject({}).optional().describe("With explain: how the query was read and the items were scored.");
const estimate = z.object({ calls: count, inputTokens: count });
const action = z.enum(["merge", "abstract", "retire"]);

const item = z.object({
  id: text,
  kind,
  text: text.describe("For an event, its title."),
  speaker: text.optional().describe("The role, where no name was given."),
  role: z.enum(["user", "assistant"]).optional(),
  subject: text.optional().describe("Whom an entry is about."),
  saidAt: text.optional().describe("When its latest source was said, in UTC. Absent for undated turns."),
  occurredAt: range.optional().describe("When the thing that it tells of happened: calendar dates, inclusive."),
  sources: z.array(z.object({ conversationId: text, turnId: text })).describe("The turns behind it."),
  topic: text.optional(),
  slot: text.optional(),
  supersededBy: text.optional().describe("The id of the entry that has replaced what this item says."),
  metadata: z.record(text, z.unknown()).optional(),
  score: z.number().optional(),
  excerpt: text.optional().describe("The part of a long turn that the context quotes."),
  madeBy: text.optional().describe('"rules", "user", or the model and prompts that wrote it.'),
  eventId: text.optional(),
  abstraction: z.number().optional(),
  importance: z.number().optional(),
  participants: texts.optional(),
  span: range.optional().describe("An event's first and last turn, or a summary's window."),
  eventIds: texts.optional(),
  seedEventIds: texts.optional(),
} satisfies { [Field in keyof Item]-?: z.ZodType<Item[Field]> });
const items = z.array(item);

const scene = z.object({
  id: text,
  label: text,
  size: count,
  shared: count,
  spectrum: z.object({ abstract: count, medium: count, concrete: count }),
});

const evidence = {
  context: text.describe("Ready for a prompt. Empty when nothing was found."),
  tokens: count,
  items,
  warnings,
};
const totals = { turns: count, events: count, entries: count, summaries: count };
const cause = { task: text, code: text, message: text };

const status = z.object({
  ...totals,
  pending: count,
  backlog: z.object({ extract: count, embed: count, index: count }),
  lagMs: z.number(),
  failed: count,
  failures: z.array(z.object({ ...cause, userId: text, conversationId: text.optional(), count })),
  paused: z.array(z.object({ ...cause, until: text.optional() })),
  droppedEntries: count,
  usage: z.object({ calls: count, inputTokens: count, outputTokens: count }),
});

const branch = z.object({
  topic: text,
  parents: texts,
  aliases: texts,
  count,
  total: count,
  slots: texts,
  summary: text,
  items: items.optional(),
});

const conflict = z.object({
  reason: text,
  subject: text.optional(),
  topic: text.optional(),
  slot: text.optional(),
  items,
});
const point = z.object({
  item,
  vector: z.array(z.number()).optional(),
  position: z.array(z.number()),
  sceneIds: texts,
});

const proposal = z.object({
  id: text,
  action,
  sceneId: text.optional(),
  entries: items,
  text: text.optional(),
  reason: text.optional(),
  madeBy: text,
  seen: texts,
});

const error = z.object({
  code: z.enum(Object.keys(STATUS_OF)),
  message: text.describe("The cause and the remedy."),
  retryable: z.boolean().describe("Whether the same request may succeed later."),
});

export const NAMED_RESULTS = { Item: item, Scene: scene, Error: error };

type JsonMethod = Exclude<Method, "export">;
type Result<Name extends JsonMethod> = NonNullable<Awaited<ReturnType<Memory[Name]>>>;

/** For the OpenAPI document. The compiler checks that each names every field of the SDK's result. */
export const RESULTS = {
  add: z.object({ turnIds: texts, added: count, duplicates: count }),
  flush: z.object({}),
  work: z.object({ pending: count }),
  summarize: z.object({ summaries: items, estimate: estimate.extend({ windows: count, turns: count }).optional() }),
  endConversation: z.object({ summaries: items }),
  recall: z.object({ ...evidence, trace }),
  search: z.object({ results: items.describe("Best first."), trace, warnings }),
  ask: z.object({ answer: text, items, trace, warnings }),
  list: z.object({ results: items, cursor }),
  get: item,
  timeline: z.object({ results: items, cursor }),
  remember: item,
  describeTopic: z.object({}),
  topics: z.object({ results: z.array(branch) }),
  history: z.object({ results: items.describe("Oldest first.") }),
  conflicts: z.object({ results: z.array(conflict) }),
  scene: z.object({ ...evidence, scene: scene.optional() }),
  scenes: z.object({ results: z.array(scene), unclustered: count }),
  curate: z.object({ proposals: z.array(proposal), applied: z.boolean(), estimate: estimate.optional(), warnings }),
  undoCuration: z.object({
    undone: z.array(z.object({ id: text, action, appliedAt: text, retired: items, created: items })),
  }),
  atlas: z.object({ total: count, points: z.array(point), scenes: z.array(scene) }),
  forget: z.object({ ...totals, requeued: count, dryRun: z.boolean() }),
  users: z.object({ results: texts, cursor }),
  status,
  retry: z.object({ retried: count }),
  rebuild: z.object({ turns: count, events: count, estimate, dryRun: z.boolean() }),
} satisfies { [Name in JsonMethod]: { shape: Record<keyof Result<Name>, z.ZodType> } };
