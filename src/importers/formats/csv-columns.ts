import { keyword } from "../fields.js";
import type { ImportOptions } from "../import-input.js";

type Chosen = NonNullable<ImportOptions["columns"]>;
type Column = keyof Chosen | "role";

/** The position of each column that a header row has. */
export type Columns = Partial<Record<Column, number>>;

/** Best first, without spaces, hyphens or underscores. */
const USUAL_HEADERS: Record<Column, string[]> = {
  text: ["text", "content", "message", "body", "messagetext", "utterance"],
  speaker: ["speaker", "sendername", "sender", "author", "from", "user", "username", "name"],
  role: ["role"],
  time: ["timestamp", "createdat", "datetime", "sentat", "messagedate", "time"],
  date: ["date"],
  conversation: ["conversationid", "conversation", "chatid", "chat", "threadid", "sessionid", "channel"],
  id: ["messageid", "msgid", "id"],
};

function headerKey(header: string): string {
  return keyword(header).replace(/[\s_-]/g, "");
}

/** The caller's choices come first, and a header serves one purpose only. */
export function findColumns(row: string[], chosen: Chosen = {}): Columns {
  const free: (string | undefined)[] = row.map(headerKey);
  const columns: Columns = {};
  const claim = (column: Column, headers: string[]): void => {
    const position = headers.map((header) => free.indexOf(header)).find((index) => index >= 0);
    if (position === undefined) return;
    columns[column] = position;
    free[position] = undefined;
  };
  for (const [column, header] of Object.entries(chosen)) if (header) claim(column as Column, [headerKey(header)]);
  for (const [column, headers] of Object.entries(USUAL_HEADERS)) {
    if (!chosen[column as keyof Chosen]) claim(column as Column, headers);
  }
  return columns;
}

/** The headers that the caller named and the row lacks. */
export function missingHeaders(columns: Columns, chosen: Chosen = {}): string[] {
  return Object.entries(chosen).flatMap(([column, header]) => (header && !(column in columns) ? header : []));
}
