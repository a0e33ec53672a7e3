import type { Projection, UserView } from "./user-view.js";

/** Keeps what has been worked out from a view until a record comes or goes. */
class Kept implements Projection {
  readonly bytes = 0;
  byWork: Map<unknown, WeakMap<object, unknown>> | undefined;

  add(): void {
    this.byWork = undefined;
  }

  remove(): void {}
}

/** The same function, which works once for each key and state of the view. */
export function untilChanged<Key extends object, Value>(work: (view: UserView, key: Key) => Value): typeof work {
  return (view, key) => {
    const kept = view.project(Kept);
    kept.byWork ??= new Map();
    const values = kept.byWork.get(work) ?? new WeakMap();
    if (!values.has(key)) {
      kept.byWork.set(work, values);
      values.set(key, work(view, key));
    }
    return values.get(key) as Value;
  };
}
