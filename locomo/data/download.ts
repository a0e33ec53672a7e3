import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeAtomically } from "../../src/adapters/models/local/write-atomically.js";
import { invalidInput, messageOf } from "../../src/domain/memory-error.js";
import { makeFolder } from "../make-folder.js";

export interface Release {
  url: string;
  sha256: string;
}

/** Licensed CC BY-NC 4.0, so it is fetched and never shipped. */
export const LOCOMO_RELEASE: Release = {
  url: "https://raw.githubusercontent.com/snap-research/locomo/main/data/locomo10.json",
  sha256: "79fa87e90f04081343b8c8debecb80a9a6842b76a7aa537dc9fdf651ea698ff4",
};

const TIMEOUT_MS = 120_000;

function isRelease(bytes: Uint8Array, { sha256 }: Release): boolean {
  return createHash("sha256").update(bytes).digest("hex") === sha256;
}

async function fetchRelease(release: Release): Promise<Uint8Array> {
  try {
    const response = await fetch(release.url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (!isRelease(bytes, release)) throw new Error(`its SHA-256 is not ${release.sha256}`);
    return bytes;
  } catch (error) {
    // fetch says only "fetch failed", and keeps the reason in the cause.
    const reason = messageOf((error as Error).cause ?? error) || messageOf(error);
    throw invalidInput(
      `LoCoMo could not be downloaded from ${release.url}: ${reason}.`,
      "Check the connection, or fetch the file yourself and give it with --data.",
    );
  }
}

/** The path of a checked copy in `folder`, which is downloaded unless it is there already. */
export async function downloadDataset(folder: string, release = LOCOMO_RELEASE): Promise<string> {
  const path = join(folder, "locomo10.json");
  const kept = await readFile(path).catch(() => undefined);
  if (kept && isRelease(kept, release)) return path;
  const bytes = await fetchRelease(release);
  await makeFolder(folder);
  await writeAtomically(path, bytes);
  return path;
}
