import { type Lineage, type LineageNode, ROOT } from "./lineage.js";

const CHILDREN_A_PAGE = 10;
const ROOTS_A_PAGE = 24;
/** As many topics as may be open at first and still be taken in at a glance. */
const OPEN_TOPICS_MAX = 40;
const OPEN_ROOTS = 3;

export interface Folds {
  /** The nodes that are not as they start out, open or folded. */
  flipped: readonly string[];
  /** A node's id once for each further page of its children. */
  more: readonly string[];
}

/** A node that is drawn, or a button that stands for the rest of `parent`'s children. */
export interface Row {
  id: string;
  node?: LineageNode;
  parent: string;
  level: number;
  isOpen: boolean;
  /** A node's children, or those that the button stands for. */
  count: number;
}

export interface Edge {
  kind: "first" | "further" | "superseded" | "related";
  from: string;
  to: string;
}

/** A few roots start open, or all where they hold few topics, and so does one path down to some entries. */
export function startsOpen(lineage: Lineage): Set<string> {
  const roots = lineage.childrenOf(ROOT);
  const areas = roots.filter(({ id }) => lineage.childrenOf(id)[0]?.kind === "topic");
  const shown = areas.reduce((sum, { id }) => sum + Math.min(CHILDREN_A_PAGE, lineage.childrenOf(id).length), 0);
  const open = areas.length > 0 && shown <= OPEN_TOPICS_MAX ? areas : roots.slice(0, OPEN_ROOTS);
  const ids = new Set(open.map(({ id }) => id));
  for (let node = open.find(({ kind }) => kind !== "group"); node; node = lineage.childrenOf(node.id)[0])
    ids.add(node.id);
  return ids;
}

/** The rows in reading order. `kept` nodes are shown even past their parent's last page. */
export function unfold(lineage: Lineage, { flipped, more }: Folds, kept: readonly string[]): Row[] {
  const usual = startsOpen(lineage);
  const rows = new Map<string, Row>();
  const guests: [LineageNode, string, number][] = [];

  function addChildren(parent: string, level: number): void {
    const pages = 1 + more.filter((id) => id === parent).length;
    const limit = pages * (parent === ROOT ? ROOTS_A_PAGE : CHILDREN_A_PAGE);
    const children = lineage.childrenOf(parent);
    // A button for one more would take the room of that one.
    const shown = children.filter(({ id }, at) => at < limit || children.length === limit + 1 || kept.includes(id));
    for (const child of shown) {
      if ((child.parents[0] ?? ROOT) === parent) add(child, parent, level);
      else guests.push([child, parent, level]);
    }
    const count = children.length - shown.length;
    if (count > 0) rows.set(`more ${parent}`, { id: `more ${parent}`, parent, level, isOpen: false, count });
  }

  function add(node: LineageNode, parent: string, level: number): void {
    if (rows.has(node.id)) return;
    const count = lineage.childrenOf(node.id).length;
    const isOpen = count > 0 && usual.has(node.id) !== flipped.includes(node.id);
    rows.set(node.id, { id: node.id, node, parent, level, isOpen, count });
    if (isOpen) addChildren(node.id, level + 1);
  }

  addChildren(ROOT, 1);
  // A further parent shows a child only where its first parent has not.
  for (const guest of guests) add(...guest);
  return [...rows.values()];
}

export function parentEdges(rows: readonly Row[]): Edge[] {
  const drawn = new Set(rows.map(({ id }) => id));
  return rows.flatMap(({ id, node, parent }) =>
    (node?.parents ?? [parent])
      .map((from, at): Edge => ({ kind: at === 0 ? "first" : "further", from, to: id }))
      .filter(({ from }) => drawn.has(from)),
  );
}

/** "Superseded by" and "related". An end that is folded away moves to the nearest node above it that is drawn. */
export function crossEdges(lineage: Lineage, rows: readonly Row[]): Edge[] {
  const drawn = new Set(rows.map(({ id }) => id));
  const edges = new Map<string, Edge>();
  function add(kind: Edge["kind"], from: string, target: string): void {
    const to = lineage.pathFrom(target).find((id) => drawn.has(id));
    if (to !== undefined && to !== from) edges.set(`${kind} ${from} ${to}`, { kind, from, to });
  }
  for (const { id, node } of rows) {
    if (node?.supersededBy) add("superseded", id, node.supersededBy);
    for (const seed of node?.related ?? []) add("related", id, seed);
  }
  return [...edges.values()];
}
