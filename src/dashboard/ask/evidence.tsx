import type { VNode } from "preact";
import { counted, formatDates } from "../parts/format.js";
import { ItemRow, Rows } from "../parts/items.js";
import type { Result } from "../state/api.js";
import type { Trace } from "../state/results.js";
import { SignalLegend, Signals } from "./signals.js";

const FIRST_ROWS = 25;

function ReadAs({ terms, speakers, dates, broad }: Trace["question"]): VNode {
  const tags = [
    ...speakers.map((speaker) => ["people", speaker]),
    ...terms.map((term) => ["words", term]),
    ...dates.map((range) => ["time", formatDates(range)]),
    ...(broad ? [["other", "overview"]] : []),
  ];
  return (
    <p class="meta wrapping">
      Read as
      {tags.map(([family, text]) => (
        <span key={`${family} ${text}`} class="tag" data-family={family}>
          {text}
        </span>
      ))}
    </p>
  );
}

/** The recalled items, best first, each with the signals that add up to its score. */
export function Evidence({ items, trace }: Result<"recall">): VNode | null {
  if (!trace) return null;
  const byId = new Map(items.map((item) => [item.id, item]));
  const ranked = trace.items.toSorted((a, b) => b.score - a.score);
  const best = Math.max(1, ...[...ranked, ...trace.leftOut].map(({ score }) => score));
  return (
    <section class="card evidence" aria-label="Why it was chosen">
      <header>
        <h2>Why it was chosen</h2>
        <p class="hint">{counted(items.length, "item")}, best first</p>
      </header>
      <div class="evidence-key">
        <ReadAs {...trace.question} />
        <SignalLegend />
      </div>
      <Rows of={ranked} first={FIRST_ROWS}>
        {(traced) => (
          <article key={traced.id}>
            <ItemRow item={byId.get(traced.id) ?? { ...traced, text: "" }} />
            <Signals traced={traced} best={best} />
          </article>
        )}
      </Rows>
      {trace.leftOut.length > 0 && (
        <details class="left-out">
          <summary>The best {counted(trace.leftOut.length, "candidate")} left out</summary>
          {trace.leftOut.map((traced) => (
            <article key={traced.id}>
              <ItemRow item={traced} />
              <Signals traced={traced} best={best} />
            </article>
          ))}
        </details>
      )}
    </section>
  );
}
