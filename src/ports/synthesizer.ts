import type { Entry, MemoryEvent } from "../domain/records.js";

export interface EventWithEntries {
  event: MemoryEvent;
  entries: Entry[];
}

export interface SynthesisRequest {
  /** The window's own material, in time order. */
  window: readonly EventWithEntries[];
  /** Related events from outside the window, most related first. */
  seeds: readonly EventWithEntries[];
  signal: AbortSignal;
}

export interface Synthesis {
  text: string;
  /** The seeds that the text may draw on. */
  seeds: readonly EventWithEntries[];
}

export interface Synthesizer {
  readonly madeBy: string;
  synthesize(request: SynthesisRequest): Promise<Synthesis>;
}
