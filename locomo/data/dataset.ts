import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { tz } from "@date-fns/tz";
import { parse } from "date-fns/parse";
import { z } from "zod";
import { invalidInput, type MemoryError, messageOf } from "../../src/domain/memory-error.js";
import { type EvidenceRepairs, mendEvidence } from "./mend-evidence.js";

/** By LoCoMo's numbers, from 1. Papers often mix these up. */
export const CATEGORIES = ["multi-hop", "temporal", "open-domain", "single-hop", "adversarial"] as const;
export type Category = (typeof CATEGORIES)[number];

export interface Turn {
  id: string;
  speaker: string;
  /** With the caption of its photo. */
  text: string;
  at: string;
}

export interface Question {
  id: string;
  category: Category;
  text: string;
  /** Empty for an adversarial question, which has none. */
  answer: string;
  /** Ids of the gold turns. With none, the question is answered but has no evidence score. */
  evidence: string[];
}

export interface Conversation {
  id: string;
  turns: Turn[];
  questions: Question[];
}

export interface Dataset {
  sha256: string;
  conversations: Conversation[];
  repairs: EvidenceRepairs;
}

export interface Selection {
  /** The first so many. */
  conversations?: number;
  /** So many of each conversation, evenly spaced, since the file groups them by category. */
  questions?: number;
}

const SESSION = /^session_(\d+)$/;

const session = z.array(
  z.object({
    dia_id: z.string().min(1),
    speaker: z.string().trim().min(1),
    text: z.string(),
    blip_caption: z.string().nullish(),
  }),
);

const labelledQuestion = z
  .object({
    question: z.string().trim().min(1),
    answer: z.union([z.string(), z.number()]).nullish(),
    evidence: z.array(z.string()).default([]),
    category: z.coerce.number().int().min(1).max(CATEGORIES.length),
  })
  .refine(({ answer, category }) => answer != null || category === 5, { path: ["answer"], error: "it is missing" });

/** The observations and summaries beside these are labels, and are never read. */
const samples = z
  .array(
    z.object({
      sample_id: z.string().min(1).optional(),
      conversation: z.record(z.string(), z.unknown()),
      qa: z.array(labelledQuestion),
    }),
  )
  .min(1);

function notLocomo(place: PropertyKey[], problem: string): MemoryError {
  return invalidInput(
    `The data is not in LoCoMo's format at ${z.core.toDotPath(place) || "its top level"}: ${problem}.`,
    "Give a file shaped like locomo10.json, or leave --data out to download that.",
  );
}

function checked<Value>(schema: z.ZodType<Value>, value: unknown, place: PropertyKey[] = []): Value {
  const { data, error } = schema.safeParse(value);
  const issue = error?.issues[0];
  if (issue) throw notLocomo([...place, ...issue.path], issue.message);
  return data as Value;
}

function sessionTime(written: unknown, place: PropertyKey[]): string {
  const text = String(written).replaceAll(",", " ").replace(/\s+/g, " ").trim();
  const time = parse(text, "h:mm a 'on' d MMMM yyyy", 0, { in: tz("UTC") }).getTime();
  if (Number.isNaN(time)) throw notLocomo(place, 'expected a time such as "4:05 pm on 9 March, 2024"');
  return new Date(time).toISOString();
}

function turnsOf(conversation: Record<string, unknown>, place: PropertyKey[]): Turn[] {
  const turns = Object.keys(conversation)
    .filter((key) => SESSION.test(key))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .flatMap((key) =>
      checked(session, conversation[key], [...place, key]).map(({ dia_id, speaker, text, blip_caption }) => ({
        id: dia_id,
        speaker,
        text: blip_caption ? `${text} [photo: ${blip_caption}]` : text,
        at: sessionTime(conversation[`${key}_date_time`], [...place, `${key}_date_time`]),
      })),
    )
    .filter(({ text }) => text.trim() !== "");
  if (turns.length === 0) throw notLocomo(place, "no session holds a turn");
  if (new Set(turns.map(({ id }) => id)).size < turns.length) throw notLocomo(place, "two turns share a dia_id");
  return turns;
}

function evenlySpaced<Element>(all: Element[], count = all.length): Element[] {
  const kept = Math.min(count, all.length);
  return Array.from({ length: kept }, (_, i) => all[Math.floor(((i + 0.5) * all.length) / kept)] as Element);
}

async function readJson(path: string): Promise<{ sha256: string; json: unknown }> {
  try {
    const bytes = await readFile(path);
    return {
      sha256: createHash("sha256").update(bytes).digest("hex"),
      json: JSON.parse(new TextDecoder().decode(bytes)),
    };
  } catch (error) {
    // The parser quotes the text around a fault.
    const cause = error instanceof SyntaxError ? "it is not valid JSON" : messageOf(error);
    throw invalidInput(
      `${path} cannot be read: ${cause}.`,
      "Give LoCoMo's JSON file, or leave --data out to download it.",
    );
  }
}

export async function readDataset(path: string, selection: Selection = {}): Promise<Dataset> {
  const { sha256, json } = await readJson(path);
  const repairs: EvidenceRepairs = { mended: 0, dropped: 0 };
  const chosen = checked(samples, json).slice(0, selection.conversations);
  const conversations = chosen.map(({ sample_id, conversation, qa }, index): Conversation => {
    const id = sample_id ?? `conversation-${index + 1}`;
    const turns = turnsOf(conversation, [index, "conversation"]);
    const turnIds = new Set(turns.map((turn) => turn.id));
    const questions = evenlySpaced([...qa.entries()], selection.questions).map(([at, labelled]): Question => {
      const category = CATEGORIES[labelled.category - 1] as Category;
      return {
        id: `${id}/${at + 1}`,
        category,
        text: labelled.question,
        answer: category === "adversarial" ? "" : String(labelled.answer),
        evidence: mendEvidence(labelled.evidence, turnIds, repairs),
      };
    });
    return { id, turns, questions };
  });
  if (new Set(conversations.map(({ id }) => id)).size < chosen.length) throw notLocomo([], "a sample_id is repeated");
  if (conversations.every(({ questions }) => questions.length === 0)) throw notLocomo([], "there is no question");
  return { sha256, conversations, repairs };
}

/** Questions are put when the conversation has just ended. */
export function askedAt({ turns }: Conversation): string {
  return new Date(turns.reduce((latest, { at }) => Math.max(latest, Date.parse(at)), -Infinity)).toISOString();
}
