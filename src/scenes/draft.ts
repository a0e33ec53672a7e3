import { isDeepStrictEqual } from "node:util";
import { hashOf } from "../domain/hash.js";
import { byTime, type Curation, type DateRange, type Entry, type Unsaved } from "../domain/records.js";
import { countTokens } from "../language/tokens.js";

/** A generalisation is at least this abstract. */
const GENERAL_ABSTRACTION = 0.7;

/** A proposal as the curator holds it. */
export interface Draft {
  action: Curation["action"];
  sceneId?: string;
  entries: Entry[];
  text?: string;
  reason?: string;
  madeBy: string;
  /** The other entries that the model had in view. */
  seen: Entry[];
}

/** Hiding a slot's value or a correction would bring back what it replaced. */
export function mayBeHidden({ slot, replaces }: Entry): boolean {
  return slot === undefined && replaces === undefined;
}

export function hiddenBy({ action, entries }: Draft): Entry[] {
  return action === "abstract" ? [] : entries;
}

export function idOf({ action, entries, text, madeBy, seen }: Draft): string {
  const read = (entry: Entry): string[] => [entry.id, entry.text];
  return hashOf("curation", action, entries.map(read), text, madeBy, seen.map(read));
}

/** The value on which all the entries agree, if they do. */
function agreed<Key extends keyof Entry>(entries: readonly Entry[], key: Key): Entry[Key] | undefined {
  const value = entries[0]?.[key];
  return entries.every((entry) => isDeepStrictEqual(entry[key], value)) ? value : undefined;
}

function datesCovering(entries: readonly Entry[]): DateRange | undefined {
  const days = entries.flatMap(({ occurredAt }) => (occurredAt ? [occurredAt.from, occurredAt.to] : [])).sort();
  return days[0] === undefined ? undefined : { from: days[0], to: days.at(-1) as string };
}

function madeEntry(draft: Draft, text: string): Unsaved<Entry> {
  const { action, entries } = draft;
  const latest = entries.toSorted(byTime).at(-1) as Entry;
  const abstraction = Math.max(...entries.map((entry) => entry.abstraction));
  return {
    id: hashOf("curated", idOf(draft)),
    kind: agreed(entries, "kind") ?? "fact",
    text,
    tokens: countTokens(text),
    cites: [...new Set(entries.flatMap(({ cites }) => cites))],
    saidAt: latest.saidAt,
    utcOffset: latest.utcOffset,
    occurredAt: action === "merge" ? datesCovering(entries) : undefined,
    // Rules only ever keep one entry's own words, so a note stays a note.
    madeBy: draft.madeBy === "rules" ? latest.madeBy : draft.madeBy,
    conversationId: agreed(entries, "conversationId"),
    speaker: agreed(entries, "speaker"),
    role: agreed(entries, "role"),
    subject: agreed(entries, "subject"),
    topic: latest.topic,
    metadata: agreed(entries, "metadata"),
    abstraction: action === "merge" ? abstraction : Math.max(GENERAL_ABSTRACTION, abstraction),
    importance: Math.max(...entries.map(({ importance }) => importance)),
  };
}

/** What applying a proposal stores. */
export function recordsOf(draft: Draft, appliedAt: number): [...Unsaved<Entry>[], Unsaved<Curation>] {
  const made = draft.text === undefined ? [] : [madeEntry(draft, draft.text)];
  const ids = (records: readonly { id: string }[]): string[] => records.map(({ id }) => id);
  return [
    ...made,
    {
      kind: "curation",
      id: idOf(draft),
      action: draft.action,
      appliedAt,
      inputs: ids([...draft.entries, ...draft.seen]),
      retired: ids(hiddenBy(draft)),
      created: ids(made),
    },
  ];
}
