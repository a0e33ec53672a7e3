import { getDaysInMonth } from "date-fns/getDaysInMonth";
import { z } from "zod";
import type { DateRange, Entry, Turn } from "../../domain/records.js";
import { momentSaid, readMoment } from "../../domain/time.js";
import { slotName, topicPath } from "../../domain/topic-path.js";
import { findDates } from "../../language/dates.js";
import { readJsonReply, unusableReply } from "../../language/json-reply.js";
import { sentences } from "../../language/sentences.js";
import type { EntryDraft, Extraction } from "../../ports/extractor.js";
import type { LlmReply } from "../../ports/llm.js";
import { abstractionOf, importanceOf } from "../rules/scores.js";

const SENTENCE_MAX_TOKENS = 60;

/** A bad value in an optional field costs that field, not the entry. Models also spell null as text. */
const label = z
  .string()
  .trim()
  .max(200)
  .refine((text) => !/^(null|none|n\/a|unknown|…|)$/i.test(text))
  .optional()
  .catch(undefined);
const share = z.number().min(0).max(1).optional().catch(undefined);
const turnNumber = z.union([z.int(), z.string().regex(/^\d+$/).transform(Number)]);

const replyEntry = z.object({
  text: z
    .string()
    .trim()
    .regex(/[\p{L}\p{N}]/u),
  turns: z.union([z.array(turnNumber).min(1), turnNumber.transform((one) => [one])]),
  kind: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["fact", "relation"]))
    .optional()
    .catch(undefined),
  subject: label,
  when: label,
  topic: label,
  slot: label,
  value: label,
  abstraction: share,
  importance: share,
});
type ReplyEntry = z.output<typeof replyEntry>;

function calendarRange(text: string): DateRange | undefined {
  const [, year, month, day] = /^(\d{4})(?:-(\d\d)(?:-(\d\d)(?:T.*)?)?)?$/.exec(text.trim()) ?? [];
  const from = `${year}-${month ?? "01"}-${day ?? "01"}`;
  if (!readMoment(from, "UTC")) return undefined;
  const lastDay = day ?? getDaysInMonth(new Date(Number(year), Number(month ?? 12) - 1));
  return { from, to: `${year}-${month ?? "12"}-${lastDay}` };
}

/** The date of a lone sentence that names just one, which is then the date of whatever is drawn from it. */
function soleDate([turn, ...others]: Turn[]): DateRange | undefined {
  if (others.length > 0 || turn?.dates?.length !== 1 || turn.tokens > SENTENCE_MAX_TOKENS) return undefined;
  return sentences(turn.text).length === 1 ? turn.dates[0] : undefined;
}

function whenItHappened({ when = "", text }: ReplyEntry, turns: Turn[]): DateRange | undefined {
  const said = momentSaid(turns.at(-1) as Turn);
  const [start = "", end = start] = when.split("/");
  const [from, to] = [calendarRange(start)?.from, calendarRange(end)?.to];
  // With no date of speaking to reckon from, a year that the turns do not name is the model's invention.
  const grounded = said !== undefined || turns.some((turn) => turn.text.includes(start.slice(0, 4)));
  if (from && to && from <= to) return grounded ? { from, to } : undefined;
  const mention = findDates(when, said)[0] ?? findDates(text, said)[0] ?? soleDate(turns);
  return mention && { from: mention.from, to: mention.to };
}

/** True for an entry about the user that rests on the assistant's words alone and does not say so. */
function creditsUserWrongly({ text, subject }: ReplyEntry, cited: Turn[], users: readonly string[]): boolean {
  if (cited.some(({ role }) => role !== "assistant")) return false;
  const wording = text.toLowerCase();
  if (["assistant", ...cited.map(({ speaker }) => speaker.toLowerCase())].some((name) => wording.includes(name)))
    return false;
  return users.some(
    (name) => subject?.toLowerCase() === name || wording.startsWith(`${name} `) || wording.startsWith(`${name}'`),
  );
}

function draftOf(entry: ReplyEntry, turns: Turn[], defaultKind: Entry["kind"]): EntryDraft {
  const isTheUser = /^(the )?user$/i.test(entry.subject ?? "");
  return {
    kind: entry.kind ?? defaultKind,
    text: entry.text,
    turns,
    subject:
      (isTheUser ? turns.find(({ role }) => role === "user")?.speaker : undefined) ??
      entry.subject ??
      (turns.findLast(({ role }) => role !== "assistant") ?? turns.at(-1))?.speaker,
    occurredAt: whenItHappened(entry, turns),
    topic: entry.topic && topicPath(entry.topic),
    slot: entry.slot && slotName(entry.slot),
    value: entry.slot && entry.value,
    abstraction: entry.abstraction ?? abstractionOf(entry.text),
    importance: entry.importance ?? importanceOf(entry.text),
  };
}

interface Call {
  numbered: readonly Turn[];
  /** The user's names, in lower case. */
  users: readonly string[];
  defaultKind: Entry["kind"];
}

/** Checks a model's entries against the turns that it was shown. */
export function readEntries(reply: LlmReply, { numbered, users, defaultKind }: Call): Extraction {
  const listed = readJsonReply(reply, "entries");
  if (!Array.isArray(listed)) throw unusableReply('had no list under "entries"');
  const wellFormed = listed.flatMap((entry) => replyEntry.safeParse(entry).data ?? []);
  if (wellFormed.length === 0 && listed.length > 0) throw unusableReply('had no entry with both "text" and "turns"');
  const entries = wellFormed.flatMap((entry) => {
    const cited = [...new Set(entry.turns)].sort((a, b) => a - b).map((number) => numbered[number - 1]);
    if (!cited.every((turn) => turn !== undefined)) return [];
    return creditsUserWrongly(entry, cited, users) ? [] : draftOf(entry, cited, defaultKind);
  });
  return { entries, dropped: listed.length - entries.length };
}
