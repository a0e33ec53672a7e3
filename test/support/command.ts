import { execFile } from "node:child_process";

export const COMMAND = "dist/src/cli/main.js";

/** Runs the built command, by words only unless the arguments say otherwise. */
export function eventmem(args: string[], env: Record<string, string> = {}) {
  return new Promise<{ status: number; stdout: string; stderr: string }>((resolve) => {
    const options = { env: { PATH: process.env.PATH, EVENTMEM_EMBEDDER: "none", ...env }, maxBuffer: 1 << 26 };
    const child = execFile(process.execPath, [COMMAND, ...args], options, (_, stdout, stderr) =>
      resolve({ status: child.exitCode as number, stdout, stderr }),
    );
  });
}
