import type { z } from "zod";
import type { Entry } from "../domain/records.js";
import type { Engine } from "../engine/engine.js";
import { searchInput } from "../recall/inputs.js";
import { search } from "../recall/search.js";
import { readScope } from "../view/scope.js";
import { currentAmong } from "./describe.js";
import type { Cluster } from "./membership.js";
import type { SceneMap } from "./scene-map.js";

const MATCHES = 20;
/** Each match counts for this share of the one before it. Two good ones outvote the best; many poor ones do not. */
const VOTE_DECAY = 0.65;
/** How many of the best matches stand in for a scene when the query is about something that has none. */
const STAND_INS = 5;

type Query = Pick<z.input<typeof searchInput>, "query" | "userId" | "asOf" | "conversationId" | "filter">;

export interface Nearest {
  /** Absent when the best matches are in no scene. */
  cluster?: Cluster;
  /** Current and in scope: those that match the query, and then the most typical. */
  entries: Entry[];
  warnings?: string[];
}

function mostVoted({ clustersOf }: SceneMap, matches: readonly Entry[]): Cluster | undefined {
  const votes = new Map<Cluster | Entry, number>();
  for (const [rank, entry] of matches.entries()) {
    const home = clustersOf.get(entry.id)?.[0] ?? entry;
    votes.set(home, (votes.get(home) ?? 0) + VOTE_DECAY ** rank);
  }
  const winner = [...votes].sort((a, b) => b[1] - a[1])[0]?.[0];
  return winner && "members" in winner ? winner : undefined;
}

/** The scene that holds the entries which match a query best. */
export async function nearestScene(engine: Engine, map: SceneMap, query: Query): Promise<Nearest> {
  const scope = readScope(query, engine.settings.timeZone);
  const input = searchInput.parse({ ...query, kinds: ["fact", "relation"], limit: MATCHES });
  const { results, warnings } = await search(engine, input);
  const found = results.flatMap(({ id }) => (map.view.get(id) as Entry | undefined) ?? []);
  const matches = currentAmong(map.view, found, scope);
  const cluster = mostVoted(map, matches);
  if (!cluster) return { entries: matches.slice(0, STAND_INS), warnings };
  const matching = matches.filter(({ id }) => map.clustersOf.get(id)?.includes(cluster));
  return { cluster, entries: [...new Set([...matching, ...currentAmong(map.view, cluster.members, scope)])], warnings };
}
