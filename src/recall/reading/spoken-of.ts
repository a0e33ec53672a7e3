import type { Recallable } from "../../domain/records.js";
import { DocMap } from "../../user-index/doc-map.js";
import type { Projection, UserView } from "../../user-index/user-view.js";
import { speaksOf } from "./name-uses.js";

const NAMES_KEPT = 16;
/** A `DocMap` takes room for the neighbours of each record too. */
const ANSWER_BYTES = 64;

/** Which records speak of which people, as far as that has been asked. The same few names come again and again. */
export class SpokenOf implements Projection {
  readonly #byName = new Map<string, DocMap<boolean>>();

  constructor(private readonly view: UserView) {}

  get bytes(): number {
    return [...this.#byName.values()].reduce((sum, { size }) => sum + size * ANSWER_BYTES, 0);
  }

  add(): void {}

  anyOf(names: readonly string[], doc: number): boolean {
    for (const name of names) {
      const answers = this.#answersFor(name);
      if (answers.get(doc) === undefined) answers.set(doc, speaksOf((this.view.at(doc) as Recallable).text, name));
      if (answers.get(doc)) return true;
    }
    return false;
  }

  #answersFor(name: string): DocMap<boolean> {
    const known = this.#byName.get(name);
    if (known) return known;
    if (this.#byName.size === NAMES_KEPT) this.#byName.clear();
    return this.#byName.set(name, new DocMap()).get(name) as DocMap<boolean>;
  }
}
