import type { Turn } from "../domain/records.js";
import { MINUTE_MS } from "../domain/time.js";
import { cohesion, isReply, type Reading, readTurns, shiftsTopic } from "./topic-shift.js";

export interface PendingTurn {
  turn: Turn;
  /** A stored close: the event ends with this turn. */
  closes: boolean;
}

export interface Segments {
  /** The events that no later turn can change. */
  events: Turn[][];
  /** The turns after them, which wait for more turns or a close. */
  open: Turn[];
}

const GAP_MS = 30 * MINUTE_MS;
const EVENT_TOKENS = 500;
const EVENT_TURNS = 40;
/** An event may run this far over its size to keep its last few turns, such as a goodbye. */
const TAIL_TOKENS = 100;
const TAIL_TURNS = 3;
const LOOK_AHEAD = { minTurns: TAIL_TURNS + 1, maxTurns: 10, tokens: 70 };

/** Turns with no gap or close among them. */
interface Sitting {
  readings: Reading[];
  /** Whether its last turn is known. */
  ended: boolean;
}

function isGap(earlier: Turn, later: Turn): boolean {
  if (earlier.saidAt === undefined || later.saidAt === undefined) return earlier.saidAt !== later.saidAt;
  return Math.abs(later.saidAt - earlier.saidAt) > GAP_MS;
}

function sittingsOf(pending: readonly PendingTurn[]): Sitting[] {
  const sittings: Sitting[] = [];
  let turns: Turn[] = [];
  for (const [i, { turn, closes }] of pending.entries()) {
    turns.push(turn);
    const next = pending[i + 1]?.turn;
    const ended = closes || (next !== undefined && isGap(turn, next));
    if (!ended && next) continue;
    sittings.push({ readings: readTurns(turns), ended });
    turns = [];
  }
  return sittings;
}

function tokensOf(readings: readonly Reading[]): number {
  return readings.reduce((sum, { turn }) => sum + turn.tokens, 0);
}

/**
 * The turns that a cut at `from` is judged on, or `undefined` while some have yet to arrive.
 * Waiting for all of them is what makes boundaries independent of batching.
 */
function lookAhead({ readings, ended }: Sitting, from: number): Reading[] | undefined {
  for (let count = LOOK_AHEAD.minTurns; from + count <= readings.length; count++) {
    const ahead = readings.slice(from, from + count);
    if (count === LOOK_AHEAD.maxTurns || tokensOf(ahead) >= LOOK_AHEAD.tokens) return ahead;
  }
  return ended ? readings.slice(from) : undefined;
}

/** How many turns a full event keeps: it is cut at the weakest joint of its second half. */
function lengthWhenFull(event: readonly Reading[], ahead: readonly Reading[]): number {
  const fitsTail = ahead.length <= TAIL_TURNS && tokensOf(ahead) <= TAIL_TOKENS;
  if (fitsTail && event.length + ahead.length <= EVENT_TURNS) return event.length + ahead.length;
  const turns = [...event, ...ahead];
  const half = tokensOf(event) / 2;
  let best = { length: event.length, cost: Number.POSITIVE_INFINITY };
  for (let length = event.length; length > 0 && tokensOf(turns.slice(0, length)) >= half; length--) {
    const cost = cohesion(turns.slice(0, length), turns.slice(length));
    if (cost < best.cost) best = { length, cost };
  }
  return best.length;
}

/** A reply too long for any event goes with its question all the same. */
function isLongReply(event: readonly Reading[], next: Turn): boolean {
  const last = event.at(-1)?.turn;
  if (!last || last.speaker === next.speaker || event.length >= EVENT_TURNS || !isReply(last, next)) return false;
  return event.length === 1 || (next.tokens > EVENT_TOKENS / 2 && tokensOf(event) <= EVENT_TOKENS / 2);
}

/** The length of the event that begins at `start`, or `undefined` while later turns could change it. */
function eventLength(sitting: Sitting, start: number): number | undefined {
  for (let length = 1; ; length++) {
    const ahead = lookAhead(sitting, start + length);
    if (!ahead) return undefined;
    const event = sitting.readings.slice(start, start + length);
    const next = ahead[0]?.turn;
    if (!next || shiftsTopic(event, ahead)) return length;
    const isFull = length >= EVENT_TURNS || tokensOf(event) + next.tokens > EVENT_TOKENS;
    if (isFull && !isLongReply(event, next)) return lengthWhenFull(event, ahead);
  }
}

/**
 * Cuts a conversation's unprocessed turns into events, at time gaps, stored closes, changes of subject and a size.
 * Calling it again on `open` and later turns gives the same events as one call on them all.
 */
export function segment(pending: readonly PendingTurn[]): Segments {
  const events: Turn[][] = [];
  for (const sitting of sittingsOf(pending)) {
    const turns = sitting.readings.map(({ turn }) => turn);
    for (let start = 0; start < turns.length; ) {
      const length = eventLength(sitting, start);
      if (length === undefined) return { events, open: turns.slice(start) };
      events.push(turns.slice(start, start + length));
      start += length;
    }
  }
  return { events, open: [] };
}
