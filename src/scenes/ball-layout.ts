import { createHash } from "node:crypto";
import type { Entry } from "../domain/records.js";
import { cosine } from "../domain/vector.js";
import type { Cluster } from "./membership.js";
import type { SceneMap } from "./scene-map.js";

export type Position = [x: number, y: number, z: number];

/** The drawing stretches the radii that clustering uses over the whole ball. */
const ABSTRACT_RADIUS = 0.08;
const CONCRETE_RADIUS = 0.95;
const SPREAD_MAX = 0.45;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

function onSphere(height: number, angle: number): Position {
  const ring = Math.sqrt(1 - height * height);
  return [ring * Math.cos(angle), height, ring * Math.sin(angle)];
}

/** Anywhere on the sphere, and always the same for one id. */
function scatterOf({ id }: Entry): Position {
  const hash = createHash("sha1").update(id).digest();
  return onSphere(hash.readUInt16BE(0) / 0x8000 - 1, hash.readUInt16BE(2));
}

function plus(a: Position, b: Position, factor: number): Position {
  return [a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor];
}

function withLength(position: Position, length: number): Position {
  return plus([0, 0, 0], position, length / (Math.hypot(...position) || 1));
}

/** Evenly spaced bearings. Each scene takes the free one that is nearest to the scene most like it. */
function bearingsOf(clusters: readonly Cluster[]): Map<Cluster, Position> {
  const free = clusters.map((_, i) => onSphere(1 - (2 * i + 1) / clusters.length, i * GOLDEN_ANGLE));
  const bearings = new Map<Cluster, Position>();
  for (const cluster of clusters.toSorted((a, b) => b.members.length - a.members.length)) {
    const likeness = [...bearings].map(([{ centre }, bearing]) => ({
      bearing,
      cosine: cosine(centre, cluster.centre),
    }));
    const wish = likeness.sort((a, b) => b.cosine - a.cosine)[0]?.bearing ?? [0, 1, 0];
    free.sort((a, b) => Math.hypot(...plus(a, wish, -1)) - Math.hypot(...plus(b, wish, -1)));
    bearings.set(cluster, free.shift() as Position);
  }
  return bearings;
}

/** Places entries in a ball of three dimensions: by abstraction from the centre, and towards their scenes. */
export function ballLayout({ clusters, clustersOf }: SceneMap): (entry: Entry) => Position {
  const bearings = bearingsOf(clusters);
  // A third of the way to the next bearing.
  const spread = Math.min(SPREAD_MAX, 1.1 / Math.sqrt(clusters.length));
  return (entry) => {
    const [home, ...others] = (clustersOf.get(entry.id) ?? []).map((cluster) => bearings.get(cluster) as Position);
    const towards = home && others.reduce((sum, other) => plus(sum, other, 0.5), home);
    const direction = towards ? plus(withLength(towards, 1), scatterOf(entry), spread) : scatterOf(entry);
    return withLength(direction, CONCRETE_RADIUS + (ABSTRACT_RADIUS - CONCRETE_RADIUS) * entry.abstraction);
  };
}
