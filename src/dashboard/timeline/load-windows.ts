import type { Item } from "../../domain/item.js";
import { call, linked } from "../state/api.js";

/** Events under the summary of their window, or a day's events that have none yet. */
export interface TimeWindow {
  summary?: Item;
  events: [Item, ...Item[]];
}

export interface WindowRequest {
  userId: string;
  order: "newest" | "oldest";
  to?: string;
  limit: number;
}

export async function loadWindows(request: WindowRequest): Promise<{ windows: TimeWindow[]; hasMore: boolean }> {
  const { results: events, cursor } = await call("list", { ...request, kind: "event" });
  const summaries = await linked(request.userId, "summary", events);
  const windows = new Map<string, TimeWindow>();
  for (const event of events) {
    const covering = summaries.filter(({ eventIds }) => eventIds?.includes(event.id));
    for (const summary of covering.length > 0 ? covering : [undefined]) {
      const key = summary?.id ?? new Date(event.saidAt ?? Number.NaN).toDateString();
      const known = windows.get(key);
      if (known) known.events.push(event);
      else windows.set(key, { summary, events: [event] });
    }
  }
  // Whichever way the windows run, a conversation reads forwards.
  if (request.order === "newest") for (const window of windows.values()) window.events.reverse();
  return { windows: [...windows.values()], hasMore: cursor !== undefined };
}
