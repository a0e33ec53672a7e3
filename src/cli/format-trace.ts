import type { Memory } from "../index.js";

type Trace = NonNullable<Awaited<ReturnType<Memory["search"]>>["trace"]>;

const TEXT_SHOWN = 70;

function formatScore({ id, kind, score, signals, reason }: Trace["items"][number]): string {
  const parts = Object.entries(signals).map(([name, value]) => `${name} ${value.toFixed(2)}`);
  return `  ${score.toFixed(2)}  ${kind} ${id}  ${reason}\n        ${parts.join(", ")}`;
}

/** What --explain appends to a result. */
export function formatTrace(trace: Trace | undefined): string {
  if (!trace) return "";
  const reading = Object.entries(trace.question).map(([name, value]) => `  ${name}: ${JSON.stringify(value)}`);
  const leftOut = trace.leftOut.map(
    (item) => `${formatScore(item)}\n        ${JSON.stringify(item.text.slice(0, TEXT_SHOWN))}`,
  );
  return [
    "",
    "",
    "The question, as read",
    ...reading,
    "",
    "Chosen",
    ...trace.items.map(formatScore),
    "",
    "Left out",
    ...leftOut,
  ].join("\n");
}
