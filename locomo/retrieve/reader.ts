import type { Item } from "../../src/index.js";
import type { Turn } from "../data/dataset.js";

export type Quoted = Pick<Item, "kind" | "text" | "speaker" | "saidAt" | "sources">;

export interface Retrieved {
  context: string;
  items: Quoted[];
}

/** One preset's way into one conversation. It never sees a question's category, answer or evidence. */
export interface Reader {
  /** A reader with no token cap ignores `maxTokens`. */
  context(question: string, maxTokens: number): Promise<Retrieved>;
  /** Ids, best first. Left out where turns are not ranked. */
  bestTurns?(question: string, count: number): Promise<string[]>;
}

export function asQuoted({ id, speaker, text, at }: Turn): Quoted {
  return { kind: "turn", speaker, text, saidAt: at, sources: [{ conversationId: "default", turnId: id }] };
}

export function headingOf({ saidAt }: Quoted): string {
  return `# ${saidAt?.slice(0, 10)}`;
}

export function lineOf({ kind, speaker, text }: Quoted): string {
  return `${kind === "turn" ? `${speaker}:` : `(${kind})`} ${text}`;
}

/** Lays items out as recall does, under date headings, so that one answer prompt fits every preset. */
export function rendered(items: Quoted[]): Retrieved {
  const sections = new Map<string, string[]>();
  for (const item of items) sections.set(headingOf(item), [...(sections.get(headingOf(item)) ?? []), lineOf(item)]);
  const lines = [...sections.keys()].sort().flatMap((heading) => [heading, ...(sections.get(heading) ?? [])]);
  return { context: lines.join("\n"), items };
}
