import type { Turn } from "../domain/records.js";

export function eventTitle(turns: readonly Turn[]): string {
  return turns[0]?.text.slice(0, 60) ?? "";
}
