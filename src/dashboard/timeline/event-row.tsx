import type { VNode } from "preact";
import type { Item } from "../../domain/item.js";
import { clip, counted, formatClock } from "../parts/format.js";
import { Icon } from "../parts/icon.js";
import { ItemRow, OutdatedTag, Rows, Selectable } from "../parts/items.js";
import { Loaded } from "../parts/states.js";
import { linked, linkedEntries } from "../state/api.js";
import { listSetting, toggleInList } from "../state/link.js";
import { useLoad } from "../state/use-load.js";

const TURN_CHARS = 1200;
const FIRST_TURNS = 60;

interface Props {
  userId: string;
  event: Item;
}

/** A turn with the entries whose last source it is. Entries whose turns have expired stand alone. */
interface Exchange {
  turn?: Item;
  entries: Item[];
}

async function loadExchanges({ userId, event }: Props): Promise<Exchange[]> {
  const [turns, entries] = await Promise.all([linked(userId, "turn", [event]), linkedEntries(userId, [event])]);
  const byTurn = new Map(turns.map((turn) => [turn.sources[0]?.turnId, { turn, entries: [] as Item[] }]));
  const alone: Exchange = { entries: [] };
  for (const entry of entries) {
    (byTurn.get(entry.sources.at(-1)?.turnId) ?? alone).entries.push({ ...entry, saidAt: undefined });
  }
  return [...byTurn.values(), ...(alone.entries.length > 0 ? [alone] : [])];
}

function ExchangeRow({ turn, entries }: Exchange): VNode {
  return (
    <div class="exchange">
      {turn ? (
        <Selectable id={turn.id} class="item-row">
          <span class="meta">
            <bdi class="speaker">{turn.speaker}</bdi>
            {turn.saidAt && formatClock(turn.saidAt)}
            <OutdatedTag item={turn} />
          </span>
          <span class="turn-text" dir="auto">
            {clip(turn.text, TURN_CHARS)}
          </span>
        </Selectable>
      ) : (
        <p class="hint">These have outlived their turns.</p>
      )}
      <div class="drawn">
        {entries.map((entry) => (
          <ItemRow key={entry.id} item={entry} />
        ))}
      </div>
    </div>
  );
}

function Exchanges({ userId, event }: Props): VNode {
  const load = useLoad(() => loadExchanges({ userId, event }), [userId, event.id]);
  return (
    <div class="exchanges">
      <div class="exchange">
        <h3>What was said</h3>
        <h3>What was drawn from it</h3>
      </div>
      <Loaded load={load} label="Loading turns…">
        {(exchanges) => (
          <Rows of={exchanges} first={FIRST_TURNS}>
            {(exchange) => <ExchangeRow key={exchange.turn?.id} {...exchange} />}
          </Rows>
        )}
      </Loaded>
    </div>
  );
}

export function EventRow({ userId, event }: Props): VNode {
  const isOpen = listSetting("open").includes(event.id);
  return (
    <article class="event">
      <header>
        <button
          type="button"
          class="event-toggle"
          aria-expanded={isOpen}
          onClick={() => toggleInList("open", event.id)}
        >
          <Icon name="chevron" />
          <bdi class="event-title">{event.text}</bdi>
          <span class="hint">
            {[event.span && formatClock(event.span.from), counted(event.sources.length, "turn")]
              .filter(Boolean)
              .join(" · ")}
          </span>
        </button>
        <Selectable id={event.id} class="text-button">
          Details
        </Selectable>
      </header>
      {isOpen && <Exchanges userId={userId} event={event} />}
    </article>
  );
}
