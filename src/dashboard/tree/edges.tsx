import type { ElkPoint } from "elkjs/lib/elk-api.js";
import type { VNode } from "preact";
import type { Box, Layout } from "./layout.js";
import type { Edge } from "./unfold.js";

const CORNER = 8;
const BULGE = { min: 24, max: 76 };

function shortOf(corner: ElkPoint, neighbour: ElkPoint): string {
  const [dx, dy] = [neighbour.x - corner.x, neighbour.y - corner.y];
  const share = Math.min(0.5, CORNER / Math.hypot(dx, dy));
  return `${corner.x + dx * share} ${corner.y + dy * share}`;
}

function roundedPath(points: readonly ElkPoint[]): string {
  const steps = points.map((point, at) => {
    const [before, after] = [points[at - 1], points[at + 1]];
    if (!before || !after) return `${before ? "L" : "M"}${point.x} ${point.y}`;
    return `L${shortOf(point, before)}Q${point.x} ${point.y} ${shortOf(point, after)}`;
  });
  return steps.join("");
}

/** An S between columns. Within one, a bow on the side that has no parent edges: the left for summaries. */
function crossPath(kind: Edge["kind"], from: Box, to: Box): string {
  const [y1, y2] = [from.y + from.height * 0.75, to.y + to.height * 0.25];
  const bulge = Math.min(BULGE.max, BULGE.min + Math.abs(y2 - y1) / 14);
  const bowsLeft = kind === "related" && from.x === to.x;
  const [x1, out] = bowsLeft || from.x > to.x ? [from.x, -bulge] : [from.x + from.width, bulge];
  const [x2, into] = bowsLeft || to.x > from.x ? [to.x, -bulge] : [to.x + to.width, bulge];
  return `M${x1} ${y1}C${x1 + out} ${y1} ${x2 + into} ${y2} ${x2} ${y2}`;
}

export function Edges({ layout, cross, lit }: { layout: Layout; cross: Edge[]; lit?: string }): VNode {
  const { boxes, routes, width, height } = layout;
  const paths = [
    ...cross.map((edge) => ({
      ...edge,
      d: crossPath(edge.kind, boxes.get(edge.from) as Box, boxes.get(edge.to) as Box),
    })),
    ...routes.map((route) => ({ ...route, d: roundedPath(route.points) })),
  ];
  return (
    <svg class="edges" width={width} height={height} aria-hidden="true">
      <marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto">
        <path d="M0 0L8 4L0 8z" />
      </marker>
      {paths.map(({ kind, from, to, d }) => (
        <path key={`${kind} ${from} ${to}`} d={d} data-edge={kind} data-lit={lit === from || lit === to} />
      ))}
    </svg>
  );
}
