const PAGE_BITS = 8;
const PAGE_LENGTH = 1 << PAGE_BITS;

/** Values for some of a user's records, by `doc`. Recall looks up thousands, and this is several times as quick as a `Map`. */
export class DocMap<Value> {
  size = 0;
  #pages: ((Value | undefined)[] | undefined)[] = [];

  /** It empties itself when it is given more than `most` values. */
  constructor(private readonly most = Number.POSITIVE_INFINITY) {}

  get(doc: number): Value | undefined {
    return doc < 0 ? undefined : this.#pages[doc >> PAGE_BITS]?.[doc % PAGE_LENGTH];
  }

  set(doc: number, value: Value): Value {
    if (this.size >= this.most) [this.#pages, this.size] = [[], 0];
    while (this.#pages.length <= doc >> PAGE_BITS) this.#pages.push(undefined);
    const page = this.#pages[doc >> PAGE_BITS] ?? new Array(PAGE_LENGTH).fill(undefined);
    this.#pages[doc >> PAGE_BITS] = page;
    if (page[doc % PAGE_LENGTH] === undefined) this.size++;
    page[doc % PAGE_LENGTH] = value;
    return value;
  }

  delete(doc: number): void {
    const page = this.#pages[doc >> PAGE_BITS];
    if (page?.[doc % PAGE_LENGTH] === undefined) return;
    page[doc % PAGE_LENGTH] = undefined;
    this.size--;
  }

  forEach(visit: (value: Value, doc: number) => void): void {
    for (const [number, page = []] of this.#pages.entries()) {
      for (let at = 0; at < page.length; at++)
        if (page[at] !== undefined) visit(page[at] as Value, number * PAGE_LENGTH + at);
    }
  }
}
