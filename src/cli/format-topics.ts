import type { Memory } from "../index.js";
import { formatItems, plural } from "./output.js";

type Result<Method extends "topics" | "conflicts"> = Awaited<ReturnType<Memory[Method]>>;

const REASONS = {
  undated: "A value has no date, so the order is unknown",
  simultaneous: "Different values were given at the same instant",
  contradictory: "These look contradictory",
};

function indented(text: string, levels: number): string {
  return text.replace(/^/gm, "  ".repeat(levels));
}

function formatBranch(branch: Result<"topics">["results"][number]): string {
  const { topic, parents, aliases, slots, count, total, summary, items = [] } = branch;
  const lists = {
    slots,
    aliases,
    "also under": parents.slice(topic.includes("/") ? 1 : 0),
  };
  const facets = Object.entries(lists).flatMap(([name, list]) =>
    list.length > 0 ? `${name}: ${list.join(", ")}` : [],
  );
  const heading = [topic, plural(total, "entry", "entries"), ...facets].join("  ");
  // The summary of a branch with no entries of its own would only repeat those beneath it.
  const body = items.length > 0 ? formatItems(items) : count > 0 && summary.replace(/\s+/g, " ");
  return indented(body ? `${heading}\n${indented(body, 2)}` : heading, topic.split("/").length - 1);
}

export function formatTopics({ results }: Result<"topics">): string {
  return results.map(formatBranch).join("\n") || "No topics.";
}

export function formatConflicts({ results }: Result<"conflicts">): string {
  const blocks = results.map(({ reason, items }) => `${REASONS[reason]}:\n${indented(formatItems(items), 1)}`);
  return blocks.join("\n\n") || "No conflicts.";
}
