import type { Memory } from "../index.js";

type Trace = NonNullable<Awaited<ReturnType<Memory["search"]>>["trace"]>;

const TEXT_SHOWN = 70;

function formatScore({ id, kind, score, signals, reason }: Trace["items"][number]): string {
  const parts = Object.entries(signals).map(([name, value]) => `${name} ${value.toFixed(2)}`);
  return `  ${score.toFixed(2)}  ${kind} ${id}  ${reason}\n        ${parts.join(", ")}`;
}

const DECISIONS = {
  branch: "Sure of one branch",
  beam: "Unsure, so a few branches and the best global hits",
  global: "No branch stands out, so everything was searched",
};

function formatRoute(route: Trace["route"]): string[] {
  if (!route) return [];
  const branches = route.branches.map(({ topic, score, chosen, matched, against }) => {
    const words = [...matched, ...against.map((word) => `not ${word}`)].join(", ") || "by meaning";
    return `${chosen ? "*" : " "} ${score.toFixed(2)}  ${topic}  (${words})`;
  });
  const excluded = route.excluded.map((phrase) => `  ruled out: ${JSON.stringify(phrase)}`);
  return ["", DECISIONS[route.decision], ...branches, ...excluded];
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
    ...formatRoute(trace.route),
    "",
    "Chosen",
    ...trace.items.map(formatScore),
    ...(leftOut.length > 0 ? ["", "Left out", ...leftOut] : []),
  ].join("\n");
}
