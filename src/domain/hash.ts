import { hash } from "node:crypto";

const NEIGHBOURHOOD_CHARS = 5;

/** 96 bits of SHA-256, in hex so that an id never looks like a command-line flag. */
export function hashOf(...parts: unknown[]): string {
  return hash("sha256", JSON.stringify(parts)).slice(0, 24);
}

/** An id that sorts beside another, so that records which are written together share the pages of each index. */
export function idNear(neighbour: string, ...parts: unknown[]): string {
  return neighbour.slice(0, NEIGHBOURHOOD_CHARS) + hashOf(...parts).slice(NEIGHBOURHOOD_CHARS);
}
