import type { Entry } from "../domain/records.js";
import { inScope, type Scope } from "../view/scope.js";
import type { UserView } from "../view/user-view.js";
import { Versions } from "../view/versions.js";
import { bandOf } from "./ball.js";
import { Labeller } from "./labels.js";
import type { Cluster } from "./membership.js";
import type { Scene } from "./results.js";
import type { SceneMap } from "./scene-map.js";

/** Those that are in scope, and neither superseded nor retired. */
export function currentAmong(view: UserView, entries: readonly Entry[], scope: Scope = {}): Entry[] {
  const versions = view.project(Versions);
  return entries.filter((entry) => inScope(view, entry, scope) && !versions.replacementOf(entry, scope.asOf));
}

/** The current entries that are in no scene. */
export function unclustered({ view, directions, clustersOf }: SceneMap): Entry[] {
  const outside = directions.entries.filter(({ id }) => clustersOf.get(id)?.length === 0);
  return currentAmong(view, outside);
}

/** Scenes as callers see them, largest first. Counts and labels come from the current entries in scope alone. */
export function describe(map: SceneMap, clusters: readonly Cluster[], scope: Scope = {}): Scene[] {
  const labeller = new Labeller(map.directions.entries);
  const scenes = clusters.flatMap(({ id, members }): Scene[] => {
    const current = currentAmong(map.view, members, scope);
    if (current.length === 0) return [];
    const spectrum = { abstract: 0, medium: 0, concrete: 0 };
    for (const entry of current) spectrum[bandOf(entry)]++;
    const shared = current.filter((entry) => (map.clustersOf.get(entry.id) as Cluster[]).length > 1).length;
    return [{ id, label: labeller.label(current), size: current.length, shared, spectrum }];
  });
  return scenes.sort((a, b) => b.size - a.size || (a.id < b.id ? -1 : 1));
}
