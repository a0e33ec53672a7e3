import type { Point } from "../plot/picture.js";

export interface Merger {
  /** Places in the list of points. */
  members: number[];
  centre: Point;
  /** How much spread joining its halves added. */
  cost: number;
  /** The larger first. Absent for a single point. */
  halves?: [Merger, Merger];
}

function wardCost(a: Merger, b: Merger): number {
  const weight = (a.members.length * b.members.length) / (a.members.length + b.members.length);
  const dx = a.centre[0] - b.centre[0];
  const dy = a.centre[1] - b.centre[1];
  return weight * (dx * dx + dy * dy);
}

function join(a: Merger, b: Merger): Merger {
  const share = b.members.length / (a.members.length + b.members.length);
  const between = (axis: 0 | 1): number => a.centre[axis] + (b.centre[axis] - a.centre[axis]) * share;
  return {
    members: [...a.members, ...b.members],
    centre: [between(0), between(1)],
    cost: wardCost(a, b),
    halves: share > 0.5 ? [b, a] : [a, b],
  };
}

/** A tie goes to `preferred`, or the chain could run in a circle. */
function nearestTo(cluster: Merger, among: Set<Merger>, preferred: Merger | undefined): Merger {
  let nearest = preferred;
  let least = preferred ? wardCost(cluster, preferred) : Infinity;
  for (const other of among) {
    const cost = wardCost(cluster, other);
    if (other !== cluster && cost < least) [nearest, least] = [other, cost];
  }
  return nearest as Merger;
}

/** Ward's agglomerative clustering, in quadratic time by following chains of nearest neighbours. */
function agglomerate(points: readonly Point[]): Merger[] {
  const open = new Set(points.map((centre, at): Merger => ({ members: [at], centre, cost: 0 })));
  const chain: Merger[] = [];
  while (open.size > 1) {
    const last = chain.pop() ?? (open.values().next().value as Merger);
    const nearest = nearestTo(last, open, chain.at(-1));
    if (nearest === chain.at(-1)) {
      chain.pop();
      open.delete(last);
      open.delete(nearest);
      open.add(join(last, nearest));
    } else chain.push(last, nearest);
  }
  return [...open];
}

/** The points as 1, 2 and so on up to `most` clusters. A cluster's larger half keeps its place, and so its colour. */
export function cutsOf(points: readonly Point[], most: number): Merger[][] {
  let cut = agglomerate(points);
  const cuts = [cut];
  while (cut.length < Math.min(most, points.length)) {
    const loosest = cut.filter(({ halves }) => halves).reduce((a, b) => (b.cost > a.cost ? b : a));
    const [larger, smaller] = loosest.halves as [Merger, Merger];
    cut = [...cut.with(cut.indexOf(loosest), larger), smaller];
    cuts.push(cut);
  }
  return cuts;
}
