import { endianness } from "node:os";
import { readShipped } from "../domain/package-file.js";

let version: string | undefined;

/**
 * Names all that decides a block's bytes: the code, which the build hashes so that no change can be forgotten, and
 * Node's own knowledge of scripts.
 */
export function indexVersion(): string {
  version ??= [readShipped("dist/index-code.txt"), process.versions.icu, process.versions.unicode, endianness()].join(
    " ",
  );
  return version;
}
