import { messageOf } from "../../domain/memory-error.js";
import { Refusal } from "../conversation.js";

/** A file on disk or inside a zip. It can be read any number of times. */
export class ExportFile {
  /** How far the latest reading has got, in bytes. */
  position = 0;

  constructor(
    /** With "/" between its parts. A zip counts as a folder. */
    readonly path: string,
    readonly size: number,
    private readonly open: () => AsyncIterable<Buffer>,
  ) {}

  get name(): string {
    return this.path.slice(this.path.lastIndexOf("/") + 1);
  }

  /** Ends in "/", or is empty. */
  get folder(): string {
    return this.path.slice(0, this.path.lastIndexOf("/") + 1);
  }

  async *bytes(): AsyncGenerator<Buffer> {
    this.position = 0;
    try {
      for await (const chunk of this.open()) {
        this.position += chunk.length;
        yield chunk;
      }
    } catch (error) {
      throw cannotRead(this.path, error);
    }
  }
}

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EACCES: "permission to read it is denied",
};

export function cannotRead(file: string, error: unknown): Error {
  if (error instanceof Refusal) return error;
  const cause = SYSTEM_CAUSES[(error as NodeJS.ErrnoException).code ?? ""];
  if (cause) return new Refusal({ file }, cause, "Check the path and who may read it.");
  const detail = messageOf(error).replace(/\.$/, "");
  return new Refusal(
    { file },
    `it cannot be read (${detail})`,
    "If it is a download, it may be incomplete: fetch it again.",
  );
}
