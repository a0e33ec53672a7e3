import type { VNode } from "preact";
import { formatNumber } from "../parts/format.js";
import type { Scene } from "../state/results.js";

const BANDS = ["abstract", "medium", "concrete"] as const;

export function SpectrumChart({ spectrum, shared, size }: Scene): VNode {
  return (
    <section class="section" aria-label="Spectrum">
      <h3>Spectrum</h3>
      {BANDS.map((band) => (
        <p key={band} class="band">
          {band}
          <span class="bar">
            <span style={{ width: `${(100 * spectrum[band]) / size}%` }} />
          </span>
          <span class="count">{formatNumber(spectrum[band])}</span>
        </p>
      ))}
      {shared > 0 && <p class="hint">{formatNumber(shared)} shared with other scenes</p>}
    </section>
  );
}
