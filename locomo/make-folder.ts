import { mkdir } from "node:fs/promises";
import { invalidInput, messageOf } from "../src/domain/memory-error.js";

export async function makeFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true }).catch((error) => {
    throw invalidInput(`The folder for the results cannot be made: ${messageOf(error)}.`, "Give another with --out.");
  });
}
