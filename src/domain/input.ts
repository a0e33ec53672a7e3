import { types } from "node:util";
import { z } from "zod";
import { invalidInput } from "./memory-error.js";
import { readMoment } from "./time.js";

/** Two of them must fit in one row of a PostgreSQL index. */
const IDENTIFIER_MAX_BYTES = 1024;
const QUERY_MAX_BYTES = 32 * 1024;
const TEXT_MAX_BYTES = 1024 * 1024;
const METADATA_MAX_BYTES = 16 * 1024;
const METADATA_MAX_DEPTH = 16;

/** A name that is used as a key. PostgreSQL cannot hold a NUL, and half a surrogate pair would not come back. */
export const identifier = z
  .string()
  .max(512)
  .refine((name) => Buffer.byteLength(name) <= IDENTIFIER_MAX_BYTES, "is over the limit of 1 kB")
  .regex(/\S/, "must not be empty")
  .refine((name) => !/[\0\p{Surrogate}]/u.test(name), "must be valid text with no NUL character");

export const userId = identifier.describe("Whose memory. Nothing crosses from one user to another.");

export const time = z
  .union([z.string(), z.custom<Date>(types.isDate)], "must be a Date or ISO text")
  .refine((value) => readMoment(value, "UTC") !== undefined, "must be a valid time, such as 2024-03-09T18:30:00+01:00");

export const query = z
  .string()
  .regex(/\S/, "must not be empty")
  .refine((text) => Buffer.byteLength(text) <= QUERY_MAX_BYTES, "is over the limit of 32 kB");

export function fitsOneMessage(text: string): boolean {
  return Buffer.byteLength(text) <= TEXT_MAX_BYTES;
}

function isJsonWithin(value: unknown, levels: number): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value !== "object") return value === undefined || typeof value === "string" || typeof value === "boolean";
  if (value === null || types.isDate(value)) return true;
  if (types.isMap(value) || types.isSet(value)) return false;
  return levels > 0 && Object.values(value).every((inner) => isJsonWithin(inner, levels - 1));
}

export const metadata = z
  .record(z.string(), z.unknown())
  .refine((value) => isJsonWithin(value, METADATA_MAX_DEPTH), {
    error: "must be plain JSON, at most 16 levels deep",
    abort: true,
  })
  .refine((value) => Buffer.byteLength(JSON.stringify(value)) <= METADATA_MAX_BYTES, "is over the limit of 16 kB");

export const filter = z
  .strictObject({
    metadata: metadata.optional(),
    speaker: z.string().min(1).optional(),
    from: time.optional(),
    to: time.optional(),
  })
  .describe("Keeps the turns that match, and the items whose turns all match.");

export type Filter = z.input<typeof filter>;

function describeIssue(issue: z.core.$ZodIssue, prefix: PropertyKey[] = []): string {
  const path = [...prefix, ...issue.path];
  if (issue.code === "invalid_union") {
    // The branch that got past the value's type is the one that the caller meant.
    const meant = issue.errors.flat().find((inner) => inner.path.length > 0 || inner.code === "unrecognized_keys");
    if (meant) return describeIssue(meant, path);
  }
  if (issue.code === "unrecognized_keys") {
    return `${z.core.toDotPath([...path, issue.keys[0] as string])} is not a known option`;
  }
  const field = z.core.toDotPath(path) || "the input";
  if (issue.code === "invalid_type" && issue.input === undefined) return `${field} is required`;
  return `${field}${/^[a-z]/.test(issue.message) ? "" : ":"} ${issue.message}`;
}

/** The one gate for callers' input. The error names each field at fault and never repeats a value. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown, call: string): z.output<Schema> {
  const result = schema.safeParse(input, { reportInput: true });
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, 3).map((issue) => describeIssue(issue));
  throw invalidInput(`${call}: ${problems.join("; ")}.`, "Correct it and try again; nothing was changed.");
}
