import type { VNode } from "preact";
import type { Edge, Row } from "./unfold.js";

const KINDS = ["summary", "event", "fact", "relation"];

const EDGE_NAMES: Record<Edge["kind"], string> = {
  first: "first parent",
  further: "further parent",
  superseded: "superseded by",
  related: "related",
};

export function Legend({ rows }: { rows: readonly Row[] }): VNode {
  return (
    <>
      {KINDS.filter((kind) => rows.some(({ node }) => node?.kind === kind)).map((kind) => (
        <span key={kind} class="meta swatch" data-kind={kind}>
          {kind}
        </span>
      ))}
      {Object.entries(EDGE_NAMES).map(([kind, name]) => (
        <span key={kind} class="meta">
          <svg width="22" height="4" aria-hidden="true">
            <path d="M0 2H22" data-edge={kind} data-lit />
          </svg>
          {name}
        </span>
      ))}
    </>
  );
}
