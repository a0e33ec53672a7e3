import { pacedWhile } from "../domain/pace.js";
import type { MemoryRecord } from "../domain/records.js";
import type { Listing } from "./listing.js";

/**
 * A structure worked out from a user's records, such as the topic tree. It takes what it needs of those that are there
 * already from the view's lists.
 */
export interface Projection {
  /** Called for each later record in order of arrival, and after `remove` for what has taken the record's place. */
  add(record: MemoryRecord, doc: number): void;
  /**
   * Keeps nothing of a record that has left the view. `add` may not have been given it yet, but the lists may have shown
   * it. A projection without this is dropped at any removal, and built again on its next use.
   */
  remove?(record: MemoryRecord, doc: number): void;
  /** Roughly what it holds in memory. */
  readonly bytes: number;
}

export interface ProjectionClass<View, P extends Projection = Projection> {
  new (view: View): P;
  /** Those that it reads, for `prepare`. */
  readonly listings?: readonly Listing[];
}

export interface Overwrite {
  doc: number;
  old: MemoryRecord;
  successor: MemoryRecord;
}

interface Slot {
  projection: Projection;
  /** The first `doc` that it has not been given. */
  fed: number;
}

/** The projections of one view. */
export class Projections<View extends { size: number; at(doc: number): MemoryRecord | undefined }> {
  readonly #slots = new Map<ProjectionClass<View>, Slot>();

  constructor(private readonly view: View) {}

  get bytes(): number {
    return [...this.#slots.values()].reduce((sum, { projection }) => sum + projection.bytes, 0);
  }

  get<P extends Projection>(Kind: ProjectionClass<View, P>): P {
    const slot = this.#slotOf(Kind);
    while (slot.fed < this.view.size) this.#feed(slot);
    return slot.projection as P;
  }

  prepare(Kind: ProjectionClass<View>): Promise<void> {
    // A removal may drop the projection during a pause, so it is looked up each time.
    return pacedWhile(
      () => this.#slotOf(Kind).fed < this.view.size,
      () => this.#feed(this.#slotOf(Kind)),
    );
  }

  overwrite(changes: readonly Overwrite[]): void {
    for (const [Kind, { projection }] of this.#slots) if (!projection.remove) this.#slots.delete(Kind);
    for (const { projection, fed } of [...this.#slots.values()]) {
      for (const { doc, old } of changes) projection.remove?.(old, doc);
      for (const { doc, successor } of changes) if (doc < fed) projection.add(successor, doc);
    }
  }

  #slotOf(Kind: ProjectionClass<View>): Slot {
    let slot = this.#slots.get(Kind);
    if (!slot) {
      slot = { projection: new Kind(this.view), fed: this.view.size };
      this.#slots.set(Kind, slot);
    }
    return slot;
  }

  #feed(slot: Slot): void {
    slot.projection.add(this.view.at(slot.fed) as MemoryRecord, slot.fed++);
  }
}
