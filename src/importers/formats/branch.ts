/** The nodes from the root of a tree down to `leaf`. A parent that is missing, or met again, ends the climb. */
export function branchTo<Node>(leaf: Node | undefined, parentOf: (node: Node) => Node | undefined): Node[] {
  const climbed = new Set<Node>();
  for (let node = leaf; node !== undefined && !climbed.has(node); node = parentOf(node)) climbed.add(node);
  return [...climbed].reverse();
}

/** The latest node that has no child, and the later entry on a tie. One with no time takes that of the node before. */
export function newestLeaf<Node>(
  nodes: Node[],
  parentOf: (node: Node) => Node | undefined,
  timeOf: (node: Node) => number,
): Node | undefined {
  const parents = new Set(nodes.map(parentOf));
  const leaves = nodes.filter((node) => !parents.has(node));
  const timed = (leaves.length > 0 ? leaves : nodes).map((node) => ({
    node,
    time: timeOf(node) || branchTo(node, parentOf).map(timeOf).findLast(Boolean) || 0,
  }));
  return timed.sort((a, b) => a.time - b.time).at(-1)?.node;
}
