import type { Item } from "../../domain/item.js";
import { call, getItem, linked, linkedEntries } from "../state/api.js";

export interface Detail {
  item: Item;
  /** The items around it, by heading. */
  sections: Record<string, Item[]>;
}

type Sections = Record<string, Item[] | Promise<Item[]>>;

async function versionsOf(userId: string, id: string | undefined): Promise<Item[]> {
  const versions = id === undefined ? [] : (await call("history", { userId, id })).results;
  return versions.length > 1 ? versions.toReversed() : [];
}

async function seedsOf(userId: string, { seedEventIds: ids = [] }: Item): Promise<Item[]> {
  return (await call("list", { userId, kind: "event", ids })).results;
}

function sectionsOf(userId: string, item: Item): Sections {
  const near = (kind: Item["kind"]): Promise<Item[]> => linked(userId, kind, [item]);
  switch (item.kind) {
    case "turn":
      return {
        "Drawn from it": linkedEntries(userId, [item]),
        Versions: versionsOf(userId, item.supersededBy),
        Event: near("event"),
      };
    case "event":
      return {
        "Source turns": near("turn"),
        "Drawn from it": linkedEntries(userId, [item]),
        Summary: near("summary"),
      };
    case "summary":
      return { Events: near("event"), "Related events": seedsOf(userId, item), "Source turns": near("turn") };
    default:
      return { "Source turns": near("turn"), Versions: versionsOf(userId, item.id), Event: near("event") };
  }
}

/** Gives `null` for an item that is gone. */
export async function loadDetail(userId: string, id: string): Promise<Detail | null> {
  const item = await getItem(userId, id);
  if (!item) return null;
  const sections = Object.entries(sectionsOf(userId, item)).map(async ([title, items]) => [title, await items]);
  return { item, sections: Object.fromEntries(await Promise.all(sections)) };
}
