import { tzOffset } from "@date-fns/tz/tzOffset";
import { isValid } from "date-fns/isValid";
import { parseISO } from "date-fns/parseISO";

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** An instant, with the clock that it was read from in minutes ahead of UTC. */
export interface Moment {
  at: number;
  utcOffset: number;
}

const ISO_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(?:(Z)|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?)?)?$/;

export function momentIn(at: number, timeZone: string): Moment {
  return { at, utcOffset: timeZone === "UTC" ? 0 : tzOffset(timeZone, new Date(at)) };
}

/**
 * Reads a `Date` or ISO text, or gives `undefined`. Text with no offset is a time on the clocks of `timeZone`.
 * "Z" names an instant but no one's clock, so it takes the zone's offset, as a `Date` does.
 */
export function readMoment(time: Date | string, timeZone: string): Moment | undefined {
  if (typeof time !== "string") {
    const year = time.getUTCFullYear();
    return year >= 0 && year <= 9999 ? momentIn(time.getTime(), timeZone) : undefined;
  }
  const [, day, clock = "00:00", utc, sign, hours, minutes = "0"] = ISO_TIME.exec(time.trim().toUpperCase()) ?? [];
  const reading = parseISO(`${day}T${clock}Z`);
  if (!isValid(reading)) return undefined;
  const wall = reading.getTime();
  if (utc) return momentIn(wall, timeZone);
  if (sign) {
    const utcOffset = (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) || 0;
    return { at: wall - utcOffset * MINUTE_MS, utcOffset };
  }
  // Twice, because the offset at the first guess may lie across a change of the clocks.
  const guess = wall - momentIn(wall, timeZone).utcOffset * MINUTE_MS;
  return momentIn(wall - momentIn(guess, timeZone).utcOffset * MINUTE_MS, timeZone);
}

/** The last instant that a time covers: a date alone runs to the end of its day. */
export function readEnd(time: Date | string, timeZone: string): number | undefined {
  const isDateAlone = typeof time === "string" && /^\d{4}-\d\d-\d\d$/.test(time.trim());
  return readMoment(isDateAlone ? `${time.trim()}T23:59:59.999` : time, timeZone)?.at;
}

export function isoTime(at: number): string {
  return new Date(at).toISOString();
}

/** The calendar date on the speaker's own clock. */
export function localDate({ at, utcOffset }: Moment): string {
  return isoTime(at + utcOffset * MINUTE_MS).slice(0, 10);
}

export function momentSaid({ saidAt, utcOffset }: { saidAt?: number; utcOffset: number }): Moment | undefined {
  return saidAt === undefined ? undefined : { at: saidAt, utcOffset };
}

export function isTimeZone(name: string): boolean {
  try {
    return name === "UTC" || Boolean(new Intl.DateTimeFormat("en", { timeZone: name }));
  } catch {
    return false;
  }
}
