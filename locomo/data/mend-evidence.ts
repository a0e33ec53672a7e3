export interface EvidenceRepairs {
  /** Labels that were misspelt, but plainly name turns. */
  mended: number;
  /** Labels, or parts of one, that name no turn. */
  dropped: number;
}

/** Also "D:4:2" and "d4:02". */
const TURN_ID = /D:?\s*(\d+)\s*:\s*(\d+)/gi;

/** The turns that a question's labels name. What had to be done to the labels is added to `repairs`. */
export function mendEvidence(labels: string[], turnIds: ReadonlySet<string>, repairs: EvidenceRepairs): string[] {
  const named = labels.flatMap((label) => {
    if (turnIds.has(label)) return [label];
    const guesses = [...label.matchAll(TURN_ID)].map(([, session, turn]) => `D${Number(session)}:${Number(turn)}`);
    const real = guesses.filter((id) => turnIds.has(id));
    if (real.length > 0) repairs.mended++;
    repairs.dropped += Math.max(guesses.length, 1) - real.length;
    return real;
  });
  return [...new Set(named)];
}
