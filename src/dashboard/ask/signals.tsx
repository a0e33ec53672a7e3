import type { VNode } from "preact";
import type { TracedItem } from "../state/results.js";

/** By pattern, so that a signal which the ranker gains needs no change here. The first match wins. */
const FAMILIES = Object.entries({
  words: /words|match|share/i,
  meaning: /meaning|rerank/i,
  people: /speaker|mention/i,
  time: /then|soon|time|date|current/i,
  other: /./,
});

function familyOf(signal: string): string | undefined {
  return FAMILIES.find(([, pattern]) => pattern.test(signal))?.[0];
}

function inWords(signal: string): string {
  return signal.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

export function SignalLegend(): VNode {
  return (
    <p class="meta wrapping">
      {FAMILIES.map(([family]) => (
        <span key={family} class="swatch" data-family={family}>
          {family}
        </span>
      ))}
    </p>
  );
}

/** A bar by family of signal, which opens to every signal's share of the score. */
export function Signals({ traced, best }: { traced: TracedItem; best: number }): VNode {
  const signals = Object.entries(traced.signals);
  const gainOf = (family: string): number =>
    signals.reduce((sum, [signal, value]) => sum + (familyOf(signal) === family ? Math.max(0, value) : 0), 0);
  return (
    <details class="signals">
      <summary aria-label={`Signals: score ${traced.score.toFixed(1)}, ${traced.reason}`}>
        <span class="score">{traced.score.toFixed(1)}</span>
        <span class="bar">
          {FAMILIES.filter(([family]) => gainOf(family) > 0).map(([family]) => (
            <span key={family} data-family={family} style={{ width: `${(100 * gainOf(family)) / best}%` }} />
          ))}
        </span>
        <span class="reason" title={traced.reason}>
          {traced.reason}
        </span>
      </summary>
      <dl>
        {signals.map(([signal, value]) => (
          <div key={signal}>
            <dt class="swatch" data-family={familyOf(signal)}>
              {inWords(signal)}
            </dt>
            <dd>{value.toFixed(2)}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
