import type { Entry, Verdict } from "../domain/records.js";
import { sharedChance } from "../language/sense/verdict.js";
import type { Scope } from "../user-index/scope.js";
import { inScope, isNarrowed } from "../user-index/scope.js";
import type { Projection, UserView } from "../user-index/user-view.js";
import { kinship, likenessOf } from "./kinship.js";
import { keysOf, Lasting, verdictFor } from "./lasting.js";
import { inOrderSaid } from "./standing.js";

/** Of a long history, only the latest statements on each part of life are compared. */
const COMPARED = 30;
/** In log odds. A change is often told in other words altogether, so the same part of life is nearly enough. */
const ODDS_MIN = { samePart: -5, otherwise: -3 };
const SAME_PART = 0.1;
const MOST = 2;

/** What is seldom taken back, however alike a later statement is. */
const STEADY: Record<string, number> = { name: 0.9, allergy: 0.95, children: 0.7, pets: 0.7 };
const STEADY_WEIGHT = 2.5;

/** In log odds, from the share of a statement that is about things that change. */
function changeability({ facets }: Verdict): number {
  let [all, steady] = [0.05, 0];
  for (const [facet, chance] of Object.entries(facets)) {
    all += chance;
    steady += chance * (STEADY[facet] ?? 0);
  }
  return STEADY_WEIGHT * Math.log(1 - steady / all);
}

export interface LikelyChange {
  entry: Entry;
  /** In log odds. */
  odds: number;
}

/** The same statements are quoted again and again. It has no `remove`, so an erasure drops it. */
class KnownChanges implements Projection {
  readonly bytes = 0;
  #stamp = "";
  #byEntry = new WeakMap<Entry, LikelyChange[]>();

  add(): void {}

  since(stamp: string): WeakMap<Entry, LikelyChange[]> {
    if (stamp !== this.#stamp) [this.#stamp, this.#byEntry] = [stamp, new WeakMap()];
    return this.#byEntry;
  }
}

/**
 * The later statements that may well have changed an entry, likeliest first. Nearness is not proof, so these mark
 * nothing: they are quoted beside it, and the dates speak.
 */
export function likelyChanges(view: UserView, entry: Entry, scope: Scope): LikelyChange[] {
  if (isNarrowed(scope)) return findChanges(view, entry, scope);
  const known = view.project(KnownChanges).since(view.project(Lasting).stamp);
  if (!known.has(entry)) known.set(entry, findChanges(view, entry, scope));
  return known.get(entry) as LikelyChange[];
}

function findChanges(view: UserView, entry: Entry, scope: Scope): LikelyChange[] {
  const old = likenessOf(view, entry);
  if (old.verdict.lasting < 0.3) return [];
  const order = inOrderSaid(view);
  const found: LikelyChange[] = [];
  const lasting = view.project(Lasting);
  for (const later of new Set(keysOf(old.verdict).flatMap((key) => lasting.under(key).slice(-COMPARED)))) {
    if (later.speaker !== entry.speaker && later.speaker !== undefined && entry.speaker !== undefined) continue;
    if (order(entry, later) >= 0 || (later.eventId !== undefined && later.eventId === entry.eventId)) continue;
    // A model that had both in view has already said.
    const event = view.get(later.eventId ?? "");
    if (event?.kind === "event" && event.recalled?.includes(entry.id)) continue;
    const odds = kinship(old, likenessOf(view, later)) + changeability(old.verdict);
    const isSamePart = sharedChance(old.verdict.facets, verdictFor(later).facets) >= SAME_PART;
    if (odds >= ODDS_MIN[isSamePart ? "samePart" : "otherwise"] && inScope(view, later, scope))
      found.push({ entry: later, odds });
  }
  return found.sort((a, b) => b.odds - a.odds).slice(0, MOST);
}
