import type { Entry, Turn, Unsaved } from "../domain/records.js";
import type { Engine } from "../engine/engine.js";

/** The user's topics and slots nearest to these turns, for an LLM to reuse. */
export async function knownTopics(_engine: Engine, _userId: string, _turns: readonly Turn[]): Promise<string[]> {
  return [];
}

/** Gives a topic to each entry that has none. */
export async function fileEntries(
  _engine: Engine,
  _userId: string,
  entries: Unsaved<Entry>[],
): Promise<Unsaved<Entry>[]> {
  return entries;
}
