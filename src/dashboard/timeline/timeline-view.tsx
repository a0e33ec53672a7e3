import type { VNode } from "preact";
import { Choice, DateField, ViewHeader } from "../parts/controls.js";
import { clip, counted, formatDay } from "../parts/format.js";
import { KindTag, Rows, Selectable } from "../parts/items.js";
import { Empty, Loaded, NoEntries } from "../parts/states.js";
import { adjust, numberSetting, setting } from "../state/link.js";
import { useLoad } from "../state/use-load.js";
import { EventRow } from "./event-row.js";
import { loadWindows, type TimeWindow, type WindowRequest } from "./load-windows.js";

const PAGE = 40;
const EVENTS = { min: PAGE, max: 10 * PAGE, usual: PAGE };
const SUMMARY_CHARS = 1200;

function WindowCard({ userId, summary, events }: TimeWindow & { userId: string }): VNode {
  return (
    <li>
      <h2>{formatDay(events[0].span?.from ?? events[0].saidAt)}</h2>
      <div class="card">
        {summary ? (
          <Selectable id={summary.id} class="item-row window-summary">
            <span class="meta">
              <KindTag kind="summary" />
              {counted(summary.eventIds?.length ?? 0, "event")}
            </span>
            <span class="item-text" dir="auto">
              {clip(summary.text, SUMMARY_CHARS)}
            </span>
          </Selectable>
        ) : (
          <p class="hint window-summary">No summary for this stretch yet</p>
        )}
        <Rows of={events} first={PAGE}>
          {(event) => <EventRow key={event.id} userId={userId} event={event} />}
        </Rows>
      </div>
    </li>
  );
}

function More({ limit, order }: WindowRequest): VNode {
  const shown = `Showing the ${order === "newest" ? "latest" : "first"} ${limit} events.`;
  if (limit >= EVENTS.max) return <p class="more hint">{shown} To see others, choose a date with the newest first.</p>;
  return (
    <p class="more hint">
      {shown}
      <button type="button" class="button" onClick={() => adjust({ events: `${limit + PAGE}` })}>
        Show {order === "newest" ? "earlier" : "later"} ones
      </button>
    </p>
  );
}

export function TimelineView({ userId }: { userId: string }): VNode {
  const order = setting("order") === "oldest" ? "oldest" : "newest";
  const request: WindowRequest = { userId, order, to: setting("to"), limit: numberSetting("events", EVENTS) };
  const load = useLoad(() => loadWindows(request), [request]);
  return (
    <div class="page">
      <ViewHeader title="Timeline" hint="Events under their summaries. Open one to see what was drawn from its turns.">
        <DateField label="Up to" name="to" />
        <Choice
          label="Order"
          options={{ newest: "Newest first", oldest: "Oldest first" }}
          value={order}
          onChange={(chosen) => adjust({ order: chosen })}
        />
      </ViewHeader>
      <Loaded load={load} label="Loading events…">
        {({ windows, hasMore }) => {
          if (windows.length === 0 && !request.to) return <NoEntries icon="timeline" />;
          if (windows.length === 0) {
            return (
              <Empty icon="timeline" title="No events by then">
                <p>Choose a later date, or clear it.</p>
              </Empty>
            );
          }
          return (
            <>
              <ol class="timeline" aria-busy={load.isLoading}>
                {windows.map((window) => (
                  <WindowCard key={window.summary?.id ?? window.events[0].id} userId={userId} {...window} />
                ))}
              </ol>
              {hasMore && <More {...request} />}
            </>
          );
        }}
      </Loaded>
    </div>
  );
}
