import { createHash } from "node:crypto";

/** 96 bits of SHA-256, in hex so that an id never looks like a command-line flag. */
export function hashOf(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 24);
}
