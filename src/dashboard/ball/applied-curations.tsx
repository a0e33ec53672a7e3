import type { VNode } from "preact";
import { clip, formatDay } from "../parts/format.js";
import { Rows } from "../parts/items.js";
import { Problem } from "../parts/states.js";
import { call } from "../state/api.js";
import { useAction } from "../state/use-action.js";
import { refresh, useLoad } from "../state/use-load.js";

const QUOTED_CHARS = 160;

/** The proposals that stand, each of which can be undone. */
export function AppliedCurations({ userId }: { userId: string }): VNode {
  const standing = useLoad(() => call("undoCuration", { userId, all: true, dryRun: true }), [userId]);
  const { run, isBusy, error } = useAction();
  const applied = standing.data?.undone ?? [];
  const undo = (id: string): Promise<void> => run(() => call("undoCuration", { userId, ids: [id] }).then(refresh));
  if (applied.length === 0) return <Problem error={standing.error} />;
  return (
    <section class="section" aria-label="Applied proposals">
      <h3>Applied proposals</h3>
      <Problem error={error} />
      <Rows of={applied}>
        {({ id, action, appliedAt, created, retired }) => (
          <article key={id} class="proposal">
            <p class="meta">
              <span class="tag">{action}</span>
              {formatDay(appliedAt)}
            </p>
            <p dir="auto">{clip((created[0] ?? retired[0])?.text ?? "", QUOTED_CHARS)}</p>
            <button type="button" class="button" disabled={isBusy} onClick={() => undo(id)}>
              Undo
            </button>
          </article>
        )}
      </Rows>
    </section>
  );
}
