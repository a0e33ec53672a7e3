import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** The path of a file that ships with the package, whether this runs from the source or from the build. */
export function packageFile(relativePath: string): string {
  return join(dirname(createRequire(import.meta.url).resolve("#package")), relativePath);
}
