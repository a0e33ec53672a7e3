import { hashOf } from "../domain/hash.js";
import { type Entry, isEntry, type MemoryRecord } from "../domain/records.js";
import { currentAmong } from "../facts/truth.js";
import type { Engine } from "../jobs/engine.js";
import type { Projection, UserView } from "../user-index/user-view.js";
import { CLUSTERING_STATE, type Clustering, cluster, isCurrent } from "./clustering.js";
import { type Directions, directionsOf } from "./directions.js";
import { assign, type Membership } from "./membership.js";

const MEMBERSHIP_BYTES = 150;

/** Where each of a user's entries lies, and in which scenes. */
export interface SceneMap extends Membership {
  view: UserView;
  directions: Directions;
  clustering: Clustering;
}

/** Keeps the latest map for as long as its view is cached. */
class HeldMap implements Projection {
  readonly entries: Entry[];
  latest?: { key: string; revision?: number; map: Promise<SceneMap> };
  bytes = 0;

  constructor(view: UserView) {
    this.entries = view.entries();
  }

  add(record: MemoryRecord): void {
    if (isEntry(record)) this.entries.push(record);
  }
}

async function draw(
  engine: Pick<Engine, "store" | "vectors">,
  view: UserView,
  entries: readonly Entry[],
  known: readonly (Clustering | undefined)[],
): Promise<SceneMap> {
  const directions = await directionsOf(engine, view, entries);
  const clustering = known.find((one) => one && isCurrent(one, directions)) ?? (await cluster(directions));
  return { view, directions, clustering, ...(await assign(clustering, directions)) };
}

/** Uses the stored clustering. Where there is none, or it has fallen behind, it clusters in memory and writes nothing. */
export async function sceneMapOf(
  engine: Pick<Engine, "store" | "views" | "vectors">,
  userId: string,
): Promise<SceneMap> {
  const stored = await engine.store.records.state<Clustering>(userId, CLUSTERING_STATE);
  const view = await engine.views.of(userId);
  const held = view.project(HeldMap);
  const earlier = held.latest;
  const map = await earlier?.map.catch(() => undefined);
  const entries = [...held.entries];
  const key = hashOf(entries.length, stored);
  const revision = view.version?.revision;
  const mayGainVectors = engine.vectors.embedder && map && map.directions.embedded.size < entries.length;
  if (map && earlier?.key === key && (!mayGainVectors || earlier.revision === revision)) return map;

  held.latest = { key, revision, map: draw(engine, view, entries, [stored, map?.clustering]) };
  const drawn = await held.latest.map;
  held.bytes = entries.length * (drawn.directions.dimensions + MEMBERSHIP_BYTES);
  return drawn;
}

/** The current entries that are in no scene. */
export function unclustered({ view, directions, clustersOf }: SceneMap): Entry[] {
  const outside = directions.entries.filter(({ id }) => clustersOf.get(id)?.length === 0);
  return currentAmong(view, outside);
}
