// Adds turns and does background work until it is killed. Plain JavaScript on the built package, to start quickly.
import { writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { openMemory } from "eventmem";
import { FakeEmbedder, FakeLlm } from "eventmem/testing";

/** @type {import("./run.js").Orders} */
const { store, first, resend, speed, startedAt } = JSON.parse(process.env.SOAK_ORDERS);
const USERS = 12;

/** @param {string} line */
const tell = (line) => writeSync(1, `${line}\n`);

/** @type {import("eventmem").Clock} */
const clock = {
  now: () => startedAt + (Date.now() - startedAt) * speed,
  after(ms, callback) {
    const timer = setTimeout(callback, ms / speed);
    return () => clearTimeout(timer);
  },
};

/** @returns {Promise<import("eventmem").Memory>} */
function openPatiently() {
  return openMemory({
    store,
    clock,
    llm: new FakeLlm(() => sleep(10)),
    embedder: new FakeEmbedder({ dimensions: 16 }),
    limits: { timeoutMs: 10_000 * speed },
    onError: ({ code, message }) => tell(code === "INTERNAL" ? `bug ${message}` : `problem ${code}`),
  }).catch((error) => (error.retryable ? sleep(100).then(openPatiently) : Promise.reject(error)));
}

/**
 * Even turns have an id, and are sent again by the next process. Odd ones have neither id nor time, so nothing but
 * the truth of what `add` reports keeps them from being doubled.
 * @param {import("eventmem").Memory} memory
 * @param {number} turn
 */
async function send(memory, turn) {
  const content = `I counted ${turn} sheep.`;
  const at = new Date(Date.UTC(2024, 0, 1) + Math.floor(turn / 1000) * 600_000);
  const where = { userId: `user ${(turn >> 1) % USERS}`, conversationId: `c${turn % 3}`, forceSegment: turn % 5 < 2 };
  tell(`sending ${turn}`);
  try {
    await memory.add(turn % 2 === 0 ? { content, at, id: String(turn) } : { content }, where);
    tell(`acknowledged ${turn}`);
  } catch (error) {
    if (!error.retryable) throw error;
    await sleep(50);
    if (turn % 2 === 1 && /may or may not/.test(error.message)) tell(`problem IN_DOUBT`);
    else await send(memory, turn);
  }
}

const memory = await openPatiently();
if (resend !== undefined) await send(memory, resend);
for (let turn = first; turn < first + 1000; turn++) {
  await send(memory, turn);
  // The first call loads the tokenizer, and a kill during that would prove little.
  if (turn === first) tell("ready");
  await sleep(Math.random() * 80);
}
