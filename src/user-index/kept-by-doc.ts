import type { MemoryRecord } from "../domain/records.js";
import { DocMap } from "./doc-map.js";
import type { Projection, UserView } from "./user-view.js";

const KEPT_MAX = 100_000;
const VALUE_BYTES = 100;

/**
 * For what recall works out of hundreds of records in each call, each from that record alone. Gives a reader for a
 * view, which works once for each record.
 */
export function keptByDoc<Value extends object | null>(
  work: (record: MemoryRecord) => Value,
): (view: UserView) => (doc: number) => Value {
  class Kept implements Projection {
    readonly #values = new DocMap<Value>(KEPT_MAX);

    constructor(private readonly view: UserView) {}

    get bytes(): number {
      return this.#values.size * VALUE_BYTES;
    }

    add(): void {}

    remove(_: MemoryRecord, doc: number): void {
      this.#values.delete(doc);
    }

    readonly read = (doc: number): Value => {
      const known = this.#values.get(doc);
      return known === undefined ? this.#values.set(doc, work(this.view.at(doc) as MemoryRecord)) : known;
    };
  }
  return (view) => view.project(Kept).read;
}
