import { withoutContexts } from "../domain/context-frame.js";
import { hashOf } from "../domain/hash.js";
import { fitsOneMessage } from "../domain/input.js";
import { MINUTE_MS, type Moment, readMoment } from "../domain/time.js";
import type { IncomingTurn } from "../ingest/store-turns.js";
import { type Conversation, describePlace, type Message, OVERSIZED, type Reading, Refusal } from "./conversation.js";
import { DateEvidence } from "./date-order.js";
import { firstName } from "./fields.js";
import type { DateOrder } from "./import-input.js";
import { dateUnder, readWrittenTime, type WrittenTime } from "./written-time.js";

export interface ImportedTurn extends IncomingTurn {
  id: string;
  /** The id was worked out from the message, and is not the file's own. */
  derived: boolean;
}

const NAME_MAX_LENGTH = 200;
/** Outside these years, a date is of another calendar or a misread number. */
const LIKELY_YEAR = /^(?:19|20|21)/;

function spokenMessages({ messages }: Conversation, reading: Reading): Message[] {
  const ids = new Set<string | undefined>();
  return messages.flatMap((message) => {
    const text = withoutContexts(message.text).trim().normalize("NFC");
    if (text === "") reading.skip("no text", message.place);
    else if (!fitsOneMessage(text)) reading.skip(OVERSIZED, message.place);
    else if (message.id !== undefined && ids.has(message.id)) reading.skip("repeated message id", message.place);
    else {
      ids.add(message.id);
      return { ...message, text };
    }
    return [];
  });
}

function dateOrderOf(messages: Message[], times: (WrittenTime | undefined)[], setting?: DateOrder): DateOrder {
  const evidence = new DateEvidence();
  for (const [index, { place }] of messages.entries()) evidence.note(times[index], place);
  return evidence.decide(setting);
}

function isoText(time: WrittenTime | undefined, order: DateOrder): string {
  if (typeof time !== "object") return time ?? "";
  const [first, middle] = time.numbers;
  const readable = order === "year-first" ? order : first > 12 ? "day-first" : middle > 12 ? "month-first" : order;
  return dateUnder(time, readable) + time.clock;
}

/** A stray bad time leaves its turn undated. When most are bad, the spelling is one that we do not know. */
function reportUnreadTimes(messages: Message[], moments: (Moment | undefined)[], reading: Reading): void {
  const unread = messages.filter(({ time }, index) => !moments[index] && time !== 0 && firstName(time) !== undefined);
  const [first] = unread;
  if (!first) return;
  if (unread.length > 2 && unread.length > messages.length / 2) {
    const remedy = "Write the times like 2024-03-09 18:30, or export again with the device set to English.";
    throw new Refusal(first.place, `the time is not one that can be read, nor are ${unread.length - 1} more`, remedy);
  }
  const more = unread.length > 1 ? `, like ${unread.length - 1} more in its conversation` : "";
  reading.warn(`${describePlace(first.place)}: the time cannot be read, so the turn is undated${more}.`);
}

export function tidyName(name: string): string {
  return [...name.slice(0, NAME_MAX_LENGTH * 2).normalize("NFC")].slice(0, NAME_MAX_LENGTH).join("");
}

/** The rules that hold for every format. */
export function toTurns(conversation: Conversation, reading: Reading, timeZone: string): ImportedTurn[] {
  const messages = spokenMessages(conversation, reading);
  const written = messages.map(({ time }) => readWrittenTime(time));
  const order = conversation.dateOrder ?? dateOrderOf(messages, written, reading.options.dateOrder);
  const times = written.map((time) => isoText(time, order));
  const moments = times.map((time) => (LIKELY_YEAR.test(time) ? readMoment(time, timeZone) : undefined));
  reportUnreadTimes(messages, moments, reading);

  const repeats = new Map<string, number>();
  // To the minute and in no zone, so that an id survives another phone, a spreadsheet or another time zone setting.
  const derivedId = (speaker: string, text: string, time: string): string => {
    const statement = hashOf(speaker, text, Math.floor((readMoment(time, "UTC")?.at ?? 0) / MINUTE_MS));
    const repeat = repeats.get(statement) ?? 0;
    repeats.set(statement, repeat + 1);
    return repeat === 0 ? statement : `${statement}-${repeat}`;
  };
  return messages.map(({ role, text, id, replyTo, forwardedBy, ...message }, index) => {
    const speaker = tidyName(message.speaker);
    return {
      speaker,
      role,
      text,
      said: moments[index],
      id: id ?? derivedId(speaker, text, times[index] as string),
      derived: id === undefined,
      metadata: { ...(replyTo && { replyTo }), ...(forwardedBy && { forwardedBy: tidyName(forwardedBy) }) },
    };
  });
}
