import type { Item } from "../../src/index.js";

export const userId = "ana";

const SMALL_TALK = [
  "The weather has been grey all week.",
  "Traffic was terrible on the ring road.",
  "That film was far too long.",
  "The printer jammed again this morning.",
  "Lunch was a sad sandwich.",
  "The neighbours are repainting their fence.",
];

export const said = (speaker: string, content: string, at: string, id?: string) => ({ speaker, content, at, id });

/** Turns about nothing, one every third day from 2020 on. */
export function smallTalk(count: number) {
  return Array.from({ length: count }, (_, i) =>
    said(i % 2 ? "Ben" : "Ana", SMALL_TALK[i % 6]!, new Date(Date.UTC(2020, 0, 1 + 3 * i)).toISOString()),
  );
}

export const texts = (items: Item[]) => items.map(({ text }) => text);
