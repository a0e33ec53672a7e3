import { MemoryError, messageOf } from "../../domain/memory-error.js";

/** Classes of SQLSTATE whose messages may quote a row: bad data, a broken constraint, a trigger's own error. */
const MAY_QUOTE_A_ROW = /^(22|23|P0)/;

const REMEDIES: [sqlState: RegExp, remedy: string][] = [
  [/^28/, "Check the user and password in the URL, or PGPASSWORD."],
  [/^3D000/, "Create the database first; eventmem makes its own tables."],
  [/^(42501|3F000)/, "The role needs CREATE on a schema in its search_path, and the use of the eventmem_ tables."],
  [/^25006/, "Connect to the primary, not to a read-only replica."],
  [/^22P05/, "Use a database whose encoding is UTF8."],
];

function sqlStateOf(error: unknown): string {
  const { severity, code } = Object(error);
  return severity === undefined ? "" : String(code);
}

/** Whether the server answered "no" on a connection that still works. */
export function isRefusal(error: unknown): boolean {
  return /^(?!08|57P|25P03)./.test(sqlStateOf(error));
}

export function isTimeout(error: unknown): boolean {
  return messageOf(error) === "Query read timeout";
}

/** The driver's error is never kept as the cause: it carries the values of rows, and at times the password. */
export function postgresError(label: string, error: unknown): MemoryError {
  const sqlState = sqlStateOf(error);
  const said = MAY_QUOTE_A_ROW.test(sqlState) ? "it refused a value" : messageOf(error) || Object(error).code;
  const [, remedy] = REMEDIES.find(([pattern]) => pattern.test(sqlState)) ?? [];
  return new MemoryError({
    code: "STORE_UNAVAILABLE",
    problem: `The store ${label} cannot be used: ${said}${sqlState && ` (SQLSTATE ${sqlState})`}.`,
    remedy: remedy ?? "Check that PostgreSQL is running, reachable and has free disk space, then try again.",
    retryable: remedy === undefined,
  });
}
