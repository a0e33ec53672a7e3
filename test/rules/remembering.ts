import { type Item, type MemoryOptions, type Message, openMemory } from "../../src/index.js";

export const userId = "u";
/** A Wednesday. */
export const NOON = "2024-03-13T12:00:00Z";

export function open(options: Partial<MemoryOptions> = {}) {
  return openMemory({ store: ":memory:", embedder: false, worker: false, ...options });
}

/** Lines such as "Ana: Hello", all said at one time. "user" and "assistant" are roles with no name. */
export function chat(lines: string[], at = NOON): Message[] {
  return lines.map((line, index) => {
    const [speaker = "", content = ""] = line.split(/: (.*)/s);
    const who = speaker === "user" || speaker === "assistant" ? ({ role: speaker } as const) : { speaker };
    return { ...who, content, at, id: `${at}#${index}` };
  });
}

export async function learn(messages: Message[], options: Partial<MemoryOptions> = {}) {
  const memory = await open(options);
  await memory.add(messages, { userId });
  await memory.flush();
  await memory.summarize({ userId });
  const list = async (kind: Item["kind"]) => (await memory.list({ userId, kind, limit: 1000 })).results;
  const learnt = {
    turns: await list("turn"),
    events: await list("event"),
    facts: await list("fact"),
    relations: await list("relation"),
    summaries: await list("summary"),
  };
  await memory.close();
  return learnt;
}

export function texts(items: Item[]) {
  return items.map(({ text }) => text);
}
