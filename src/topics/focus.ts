import { type Entry, isEntry, type Recallable } from "../domain/records.js";
import { inScope } from "../view/scope.js";
import { Versions } from "../view/versions.js";
import { type BranchScore, wordsAgainst } from "./branch-scores.js";
import type { Route, Routing } from "./route.js";
import { subtree, type TopicNode } from "./tree.js";

function entriesUnder(node: TopicNode): Entry[] {
  return [...subtree(node)].flatMap(({ entries }) => entries);
}

/** Which records a route leads to. A turn belongs where its entries do, and so do events and summaries. */
export class Focus {
  /** The current entries of the chosen branches. */
  readonly entries: Entry[] = [];
  /** By the id of an entry or of a turn behind one. */
  readonly #branches = new Map<string, BranchScore>();
  readonly #ruledOut = new Set<string>();

  constructor(
    private readonly routing: Routing,
    { chosen, scored }: Route,
  ) {
    const best = scored[0]?.score ?? 0;
    const isRuledOut = (branch: BranchScore): boolean =>
      wordsAgainst(branch).length > 0 && branch.score < Math.max(0, best / 2) && !chosen.includes(branch);
    for (const entry of scored.filter(isRuledOut).flatMap(({ node }) => node.entries)) {
      for (const id of [entry.id, ...entry.cites]) this.#ruledOut.add(id);
    }
    for (const branch of chosen) for (const entry of entriesUnder(branch.node)) this.#admit(entry, branch);
  }

  /** The chosen branch that a record belongs to. */
  branchOf(record: Recallable): BranchScore | undefined {
    if (!this.isCurrent(record)) return undefined;
    if (record.kind === "turn" || isEntry(record)) return this.#branches.get(record.id);
    const inside = record.cites.flatMap((id) => this.#branches.get(id) ?? []);
    return inside.length >= record.cites.length / 2 ? inside[0] : undefined;
  }

  /** Whether a record from outside the chosen branches may still be returned. */
  allows(record: Recallable): boolean {
    return this.isCurrent(record) && !this.#ruledOut.has(record.id);
  }

  isCurrent(record: Recallable): boolean {
    const { view, scope } = this.routing;
    return view.project(Versions).replacementOf(record, scope.asOf) === undefined;
  }

  #admit(entry: Entry, branch: BranchScore): void {
    const { view, scope } = this.routing;
    if (this.#branches.has(entry.id) || !inScope(view, entry, scope) || !this.allows(entry)) return;
    this.entries.push(entry);
    for (const id of [entry.id, ...entry.cites]) if (!this.#branches.has(id)) this.#branches.set(id, branch);
  }
}
