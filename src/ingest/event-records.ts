import { idNear } from "../domain/hash.js";
import { byTime, type Entry, type MemoryEvent, type Turn, type Unsaved } from "../domain/records.js";
import { countTokens } from "../language/tokens.js";
import type { EntryDraft, Extraction, ExtractionRequest, Extractor } from "../ports/extractor.js";
import { eventTitle } from "./rules/event-title.js";

function idsOf(turns: readonly Turn[]): string[] {
  return [...new Set(turns.map(({ id }) => id))];
}

function citing(turns: readonly Turn[]): Pick<Entry, "cites" | "saidAt" | "utcOffset"> {
  const { saidAt, utcOffset } = turns.toSorted(byTime).at(-1) as Turn;
  return { cites: idsOf(turns), saidAt, utcOffset };
}

function entryRecord(draft: EntryDraft, event: Unsaved<MemoryEvent>): Unsaved<Entry> {
  const { kind, text, turns, subject, occurredAt, topic, slot, value, abstraction, importance } = draft;
  const { speaker, role } = turns.at(-1) as Turn;
  const { cites, saidAt, utcOffset } = citing(turns);
  // Field by field, because spreads here were a measurable part of ingestion.
  return {
    kind,
    text,
    subject,
    occurredAt,
    topic,
    slot,
    value,
    abstraction,
    importance,
    cites,
    saidAt,
    utcOffset,
    // Not of the event, so that a correction still finds the entry after a neighbouring turn is forgotten.
    id: idNear(cites[0] as string, "entry", cites, text),
    tokens: countTokens(text),
    eventId: event.id,
    conversationId: event.conversationId,
    speaker,
    role,
    madeBy: event.madeBy,
  };
}

function eventRecord(
  turns: readonly Turn[],
  text: string,
  inView: readonly Turn[],
  madeBy: string,
): Unsaved<MemoryEvent> {
  const cited = citing(turns);
  const seen = idsOf(inView.filter((turn) => !turns.includes(turn)));
  return {
    kind: "event",
    ...cited,
    // `seen` is part of the id, so work that was begun on this event cannot commit once one of those is forgotten.
    id: idNear(cited.cites[0] as string, "event", cited.cites, seen, madeBy),
    text,
    tokens: countTokens(text),
    conversationId: (turns[0] as Turn).conversationId,
    participants: [...new Set(turns.map(({ speaker }) => speaker))],
    startedAt: turns.toSorted(byTime)[0]?.saidAt,
    seen,
    madeBy,
  };
}

/** The events of a request with the entries drawn from them. An entry that an event repeats is kept once. */
export function eventRecords(
  { context, events }: ExtractionRequest,
  { entries: drafts, titles }: Extraction,
  { madeBy, sees }: Extractor,
): { events: Unsaved<MemoryEvent>[]; entries: Unsaved<Entry>[] } {
  const draftsOfEvent = new Map<Turn, EntryDraft[]>();
  for (const turns of events) {
    const shared: EntryDraft[] = [];
    for (const turn of turns) draftsOfEvent.set(turn, shared);
  }
  for (const draft of drafts) draftsOfEvent.get(draft.turns.at(-1) as Turn)?.push(draft);
  const entries: Unsaved<Entry>[] = [];
  const records = events.map((turns, at) => {
    const own = draftsOfEvent.get(turns[0] as Turn) ?? [];
    const inView = sees === "batch" ? [...context, ...events.flat()] : own.flatMap((draft) => draft.saw ?? []);
    const event = eventRecord(turns, titles?.[at] ?? eventTitle(turns), inView, madeBy);
    const texts = new Set<string>();
    for (const draft of own) {
      if (!texts.has(draft.text)) entries.push(entryRecord(draft, event));
      texts.add(draft.text);
    }
    return event;
  });
  return { events: records, entries };
}
