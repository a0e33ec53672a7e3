import type { Memory } from "../../src/index.js";

export const userId = "ana";

/** Three subjects, each from a trait down to single happenings. */
export const SUBJECTS: Record<string, [text: string, abstraction: number][]> = {
  garden: [
    ["Ana is a gardener at heart and the garden soil is her pride.", 0.9],
    ["Ana prefers a wild garden with rich soil.", 0.8],
    ["Ana waters the garden tomatoes every evening.", 0.5],
    ["Ana usually digs compost into the garden soil.", 0.5],
    ["Ana planted tomatoes in the garden soil.", 0.1],
    ["Ana spread compost on the garden tomatoes.", 0.1],
    ["Ana dug potatoes out of the garden soil.", 0.1],
    ["Ana bought compost for the garden potatoes.", 0.1],
  ],
  violin: [
    ["Ana believes the violin is the soul of an orchestra.", 0.9],
    ["Ana practises violin scales before orchestra rehearsal.", 0.5],
    ["Ana tunes the violin strings before each rehearsal.", 0.5],
    ["Ana broke two violin strings at the orchestra concert.", 0.1],
    ["Ana played a violin solo at the concert.", 0.1],
    ["Ana left the violin at the orchestra rehearsal.", 0.1],
  ],
  kayak: [
    ["Ana is happiest in a kayak on a river.", 0.9],
    ["Ana paddles her kayak up the river weekly.", 0.5],
    ["Ana capsized the kayak in the river rapids.", 0.1],
    ["Ana lost a kayak paddle in the rapids.", 0.1],
    ["Ana patched the kayak by the river.", 0.1],
  ],
};

export async function rememberSubjects(memory: Memory) {
  for (const notes of Object.values(SUBJECTS)) {
    for (const [day, [text, abstraction]] of notes.entries()) {
      await memory.remember(text, { userId, abstraction, at: `2024-03-1${day}T12:00:00Z` });
    }
  }
  await memory.flush();
}

export function texts(items: { text: string }[]) {
  return items.map(({ text }) => text);
}
