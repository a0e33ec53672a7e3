import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { Refusal } from "../conversation.js";
import { cannotRead, ExportFile } from "./export-file.js";
import { isZip, type OpenZips } from "./zip.js";

/** What one path holds. */
export interface Listing {
  path: string;
  /** The caller named this very file, so it is read or refused, never passed over. */
  single: boolean;
  files: ExportFile[];
}

const NESTED_ZIPS_MAX_BYTES = 256 * 1024 * 1024;
const CLUTTER = /\/(?:__MACOSX\/|\._|\.DS_Store$)/;
/** OpenAI's privacy portal wraps the chats in a second zip, beside zips of uploads. */
const NESTED_EXPORT = /(?:conversations|chat|batch|export)[^/]*\.zip$/i;

function onDisk(path: string, size: number): ExportFile {
  return new ExportFile(path.replaceAll(sep, "/"), size, () => createReadStream(path));
}

async function filesInZip(file: ExportFile, zips: OpenZips): Promise<ExportFile[]> {
  const files: ExportFile[][] = [];
  let room = NESTED_ZIPS_MAX_BYTES;
  for (const entry of await zips.onDisk(file)) {
    const opens = NESTED_EXPORT.test(entry.name) && !CLUTTER.test(entry.path) && entry.size <= room;
    if (opens) room -= entry.size;
    files.push(opens ? await zips.nested(entry) : [entry]);
  }
  return files.flat();
}

/** Links to folders are not followed, so a loop of links cannot trap it. */
async function filesInFolder(folder: string, zips: OpenZips): Promise<ExportFile[]> {
  const files: ExportFile[][] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) files.push(await filesInFolder(path, zips));
    const stats = await stat(path).catch(() => undefined);
    if (!stats?.isFile()) continue;
    const file = onDisk(path, stats.size);
    files.push(/^(?!\._).*\.zip$/i.test(entry.name) ? await filesInZip(file, zips) : [file]);
  }
  return files.flat();
}

function bundle(path: string, files: ExportFile[]): Listing {
  const inOrder = new Intl.Collator("en", { numeric: true }).compare;
  const kept = files.filter((file) => !CLUTTER.test(`/${file.path}`));
  return { path, single: false, files: kept.sort((a, b) => inOrder(a.path, b.path)) };
}

export async function listFiles(path: string, zips: OpenZips): Promise<Listing> {
  try {
    const stats = await stat(path);
    if (stats.isDirectory()) return bundle(path, await filesInFolder(path, zips));
    if (!stats.isFile())
      throw new Refusal({ file: path }, "it is a pipe or a device", "Save the export to a file first.");
    const file = onDisk(path, stats.size);
    return (await isZip(file)) ? bundle(path, await filesInZip(file, zips)) : { path, single: true, files: [file] };
  } catch (error) {
    throw cannotRead((error as NodeJS.ErrnoException).path ?? path, error);
  }
}
