import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { inlined } from "#inlined";
import { MemoryError } from "./memory-error.js";

function missing(name: string): MemoryError {
  return new MemoryError({
    code: "LOCAL_MODEL_UNAVAILABLE",
    problem: `eventmem cannot find its file ${name}, as happens when an app bundles the package.`,
    remedy:
      'In Next.js, add serverExternalPackages: ["eventmem"] to next.config. With another bundler, mark eventmem as ' +
      "external. In a clone, run npm run build.",
  });
}

let root: string | undefined;

function pathOf(relativePath: string): string {
  // Bundlers rewrite an imported `createRequire`, so that `resolve` gives a module's number and not its path.
  const { createRequire } = process.getBuiltinModule("node:module");
  try {
    root ??= dirname(createRequire(import.meta.url).resolve("#package"));
  } catch {
    throw missing(relativePath);
  }
  return join(root, relativePath);
}

/** The path of a file that ships with the package. Add each such file to traced-files.cjs. */
export function packageFile(relativePath: string): string {
  const path = pathOf(relativePath);
  if (!existsSync(dirname(path))) throw missing(relativePath);
  return path;
}

/** For the files that scripts/inline-files.mjs names, this and `readShipped` also work in an app that is bundled whole. */
export function isShipped(relativePath: string): boolean {
  return inlined ? relativePath in inlined : existsSync(pathOf(relativePath));
}

export function readShipped(relativePath: string): Buffer {
  if (!isShipped(relativePath)) throw missing(relativePath);
  const packed = inlined?.[relativePath];
  return packed === undefined ? readFileSync(pathOf(relativePath)) : gunzipSync(Buffer.from(packed, "base64"));
}

/** Never called: the import leads a deployment's file tracer to the files that these functions are asked for. */
export function tracedFiles(): Promise<unknown> {
  return import("#traced-files" as string);
}
