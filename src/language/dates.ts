import type { DateMention } from "../domain/records.js";
import { DAY_MS, localDate, type Moment } from "../domain/time.js";

export function findDates(text: string, said: Moment | undefined): DateMention[] {
  const phrase = /\byesterday\b/i.exec(text)?.[0];
  if (!said || !phrase) return [];
  const day = localDate({ ...said, at: said.at - DAY_MS });
  return [{ phrase, from: day, to: day }];
}
