/** Where the item of this rank is, or belongs, in a list of rising rank. */
export function placeIn<Item>(list: ArrayLike<Item>, rank: number, rankOf: (item: Item) => number): number {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (rankOf(list[middle] as Item) < rank) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * A list for each key, in order of rank and with one item of each rank, so that what it holds does not depend on the
 * order in which items came and went. A key goes with its last item.
 */
export class OrderedLists<Key, Item> extends Map<Key, Item[]> {
  constructor(private readonly rankOf: (item: Item) => number) {
    super();
  }

  add(key: Key, item: Item): void {
    const list = this.get(key);
    const rank = this.rankOf(item);
    if (!list) this.set(key, [item]);
    else if (this.rankOf(list[list.length - 1] as Item) < rank) list.push(item);
    else {
      const at = placeIn(list, rank, this.rankOf);
      list.splice(at, Number(this.rankOf(list[at] as Item) === rank), item);
    }
  }

  remove(key: Key, rank: number): void {
    const list = this.get(key) ?? [];
    const at = placeIn(list, rank, this.rankOf);
    if (at < list.length && this.rankOf(list[at] as Item) === rank) list.splice(at, 1);
    if (list.length === 0) this.delete(key);
  }
}
