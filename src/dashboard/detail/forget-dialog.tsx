import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Item } from "../../domain/item.js";
import { clip, counted } from "../parts/format.js";
import { Loaded, Problem } from "../parts/states.js";
import { call, type Result } from "../state/api.js";
import { adjust } from "../state/link.js";
import { useAction } from "../state/use-action.js";
import { refresh, useLoad } from "../state/use-load.js";

const QUOTED_CHARS = 200;

function Receipt({ turns, events, entries, summaries, requeued }: Result<"forget">): VNode {
  const lines = [
    turns > 0 && counted(turns, "turn"),
    events > 0 && counted(events, "event"),
    entries > 0 && counted(entries, "fact or relation", "facts and relations"),
    summaries > 0 && counted(summaries, "summary", "summaries"),
  ];
  return (
    <>
      <p>This erases what it came from, and everything that was made with that in view:</p>
      <ul class="receipt">{lines.map((line) => line && <li key={line}>{line}</li>)}</ul>
      {requeued > 0 && <p class="hint">Kept and extracted again: {counted(requeued, "nearby turn")}.</p>}
    </>
  );
}

export function ForgetDialog({ userId, item, onCancel }: { userId: string; item: Item; onCancel(): void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const title = useId();
  const target = { userId, ids: [item.id] };
  const receipt = useLoad(() => call("forget", { ...target, dryRun: true }), [target]);
  const { run, isBusy, error } = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);

  async function forget(): Promise<void> {
    await call("forget", target);
    adjust({ item: undefined });
    refresh();
  }

  return (
    <dialog class="card dialog" ref={dialog} aria-labelledby={title} onClose={onCancel}>
      <h2 id={title}>Forget this {item.kind}?</h2>
      <blockquote dir="auto">{clip(item.text, QUOTED_CHARS)}</blockquote>
      <Loaded load={receipt} label="Counting what would go…">
        {(counts) => <Receipt {...counts} />}
      </Loaded>
      <Problem error={error} />
      <div class="actions">
        <button type="button" class="button" onClick={() => dialog.current?.close()}>
          Keep it
        </button>
        <button type="button" class="button danger" disabled={!receipt.data || isBusy} onClick={() => run(forget)}>
          Forget for good
        </button>
      </div>
    </dialog>
  );
}
