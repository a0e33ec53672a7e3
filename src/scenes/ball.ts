import type { Entry } from "../domain/records.js";
import type { Spectrum } from "./results.js";

/** Hyperbolic distances from the centre. In the Poincaré ball they are the radii 0.54 and 0.91. */
const ABSTRACT_DEPTH = 1.2;
const CONCRETE_DEPTH = 3;

/** An entry's hyperbolic distance from the centre, in the form that the law of cosines takes. */
export interface Depth {
  cosh: number;
  sinh: number;
}

export function bandOf({ abstraction }: Entry): keyof Spectrum {
  if (abstraction >= 2 / 3) return "abstract";
  return abstraction >= 1 / 3 ? "medium" : "concrete";
}

export function depthOf({ abstraction }: Entry): Depth {
  const depth = CONCRETE_DEPTH + (ABSTRACT_DEPTH - CONCRETE_DEPTH) * abstraction;
  return { cosh: Math.cosh(depth), sinh: Math.sinh(depth) };
}

/**
 * The hyperbolic distance d between two points whose directions have this cosine, as sinh(d/2), over the same for
 * two unrelated points at their depths. In many dimensions nearly all directions are at right angles, so d alone
 * would make whatever lies nearest the centre everyone's nearest neighbour.
 */
export function relativeDistance(a: Depth, b: Depth, cosine: number): number {
  const coshUnrelated = a.cosh * b.cosh;
  const coshDistance = coshUnrelated - a.sinh * b.sinh * cosine;
  return Math.sqrt(Math.max(0, coshDistance - 1) / (coshUnrelated - 1));
}
