import { expect } from "@jest/globals";
import fc from "fast-check";
import type { Memory, MemoryOptions } from "../../src/index.js";
import { FakeClock, FakeEmbedder, FakeLlm } from "../../src/testing/index.js";
import { everyItem, exportText, listAll, open } from "../support/memories.js";

const USERS = ["ana", "ben"];
const HOUR_MS = 3_600_000;
const FAULTS = [
  new Error("Connection reset."),
  "You have run out of credit.",
  { text: '{"entr', finishReason: "length" },
];

const small = (max: number) => fc.noBias(fc.nat(max));
const step = (kind: string, weight: number) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(kind), a: small(999), b: small(999) }),
});
const steps = fc.array(
  fc.oneof(
    step("add", 14),
    step("resend", 2),
    step("work", 5),
    step("workWithFaults", 4),
    step("freeze", 8),
    step("crash", 2),
    step("thaw", 5),
    step("wait", 6),
    step("forgetTurn", 4),
    step("forgetUser", 1),
  ),
  { minLength: 60, maxLength: 60 },
);

interface Process {
  memory: Memory;
  clock: FakeClock;
  /** Called before each call to a model. */
  meddle?: (purpose: string) => Promise<any> | any;
  /** While it is frozen in a model call: its clock stands, so it sends no heartbeat. */
  thaw?: () => Promise<unknown>;
}

interface Said {
  userId: string;
  conversationId: string;
  message: { id: string; content: string; at: Date };
}

/** Three processes on one store, and a record of what that store owes its users. */
class World {
  readonly met = new Set<string>();
  readonly #time = new FakeClock();
  readonly #processes: Process[] = [];
  #kept: Said[] = [];
  #tombstoned: Said[] = [];
  readonly #forgotten: string[] = [];
  #serial = 100;

  constructor(private readonly place: Partial<MemoryOptions>) {}

  async start(slot: number) {
    const clock = new FakeClock(new Date(this.#time.now()));
    const llm = new FakeLlm(({ purpose }) => process.meddle?.(purpose));
    const fake = new FakeEmbedder({ dimensions: 16 });
    const embed: FakeEmbedder["embed"] = async (texts, options) => {
      const fault = await process.meddle?.("embed");
      return fault ? Promise.reject(fault) : fake.embed(texts, options);
    };
    const embedder = { fingerprint: fake.fingerprint, dimensions: 16, embed };
    // An INTERNAL error is a bug, such as a second summary that only a unique index has stopped.
    const onError = ({ code }: { code: string }) => void this.met.add(code);
    const limits = { concurrency: 1 };
    const process: Process = { clock, memory: await open({ ...this.place, clock, llm, embedder, limits, onError }) };
    this.#processes[slot] = process;
  }

  /** A frozen process still serves calls here, which stands for an app process of its own. */
  get #app() {
    return this.#processes[0]!.memory;
  }

  async add(a: number, b: number) {
    const id = `word${this.#serial++}`;
    const at = new Date(Date.UTC(2024, 2, 9, b % 4, a % 60));
    const said = { userId: USERS[a % 2]!, conversationId: `c${b % 3}`, message: { id, content: `I like ${id}.`, at } };
    await this.#send(said, a % 3 > 0);
    this.#kept.push(said);
  }

  async resend(a: number) {
    const known = [...this.#kept, ...this.#tombstoned];
    if (known.length > 0) expect(await this.#send(known[a % known.length]!, false)).toMatchObject({ added: 0 });
  }

  async work(a: number, _?: number, meddle?: Process["meddle"]) {
    const process = this.#processes[a % 3]!;
    if (process.thaw) return;
    process.meddle = meddle;
    await process.memory.work({ maxMs: Number.MAX_SAFE_INTEGER });
  }

  workWithFaults(a: number, b: number) {
    let calls = 0;
    return this.work(a, b, () => ((b >> calls++) & 1 ? FAULTS[b % FAULTS.length] : undefined));
  }

  freeze(a: number, b: number) {
    const process = this.#processes[a % 3]!;
    return new Promise<void>((frozen, failed) => {
      const working = this.work(a, b, (purpose) => {
        if (purpose !== ["extract", "summarize", "embed"][b % 3]) return undefined;
        this.met.add(`frozen in ${purpose}`);
        frozen();
        return new Promise<void>((resume) => {
          process.thaw = () => {
            Object.assign(process, { thaw: undefined, meddle: undefined });
            resume();
            return working;
          };
        });
      });
      working.then(frozen, failed);
    });
  }

  /** A frozen process is never heard from again, and a new one takes its place. */
  async crash(a: number) {
    const frozen = this.#processes.filter(({ thaw }) => thaw);
    if (frozen.length === 0) return;
    this.met.add("crash");
    await this.start(this.#processes.indexOf(frozen[a % frozen.length]!));
  }

  /** It goes on as if it still held its lease, and only then notices the time. */
  async thaw(a: number) {
    const process = this.#processes[a % 3]!;
    if (!process.thaw) return;
    if (this.#time.now() - process.clock.now() > 15_000) this.met.add("thaw after the lease");
    await process.thaw();
    await process.clock.advance(this.#time.now() - process.clock.now());
  }

  async wait(a: number) {
    const ms = [2000, 20_000, 90_000, HOUR_MS][a % 4]!;
    await this.#time.advance(ms);
    for (const { clock, thaw } of this.#processes) if (!thaw) await clock.advance(ms);
  }

  async forgetTurn(a: number) {
    const [said] = this.#kept.splice(a % (this.#kept.length || 1), 1);
    if (!said) return;
    if (this.#processes.some(({ thaw }) => thaw)) this.met.add("forget during a call");
    await this.#app.forget({ userId: said.userId, conversationId: said.conversationId, turnIds: [said.message.id] });
    this.#tombstoned.push(said);
    this.#forgotten.push(said.message.id);
    await this.#expectForgotten();
  }

  async forgetUser(a: number) {
    const userId = USERS[a % 2]!;
    await this.#app.forget({ userId, all: true });
    this.#forgotten.push(...this.#kept.filter((said) => said.userId === userId).map(({ message }) => message.id));
    this.#kept = this.#kept.filter((said) => said.userId !== userId);
    this.#tombstoned = this.#tombstoned.filter((said) => said.userId !== userId);
  }

  /** The faults stop. The schedule alone must then finish everything: nothing here forces an event or a summary. */
  async settle() {
    for (const slot of [0, 1, 2]) await this.thaw(slot);
    await this.wait(3);
    await this.#app.retry();
    await this.work(0);
    expect(await this.#app.status()).toMatchObject({ pending: 0, failed: 0, paused: [] });
    expect(await this.#app.summarize()).toEqual({ summaries: [] });
    for (const userId of USERS) await this.#expectComplete(userId);
    await this.#expectForgotten();
    expect((await this.#app.doctor()).checks.filter(({ status }) => status !== "ok")).toEqual([]);
    expect(this.met).not.toContain("INTERNAL");
  }

  #send({ message, ...where }: Said, forceSegment: boolean) {
    return this.#app.add(message, { ...where, forceSegment });
  }

  async #expectForgotten() {
    for (const userId of USERS) {
      const held = (await exportText(this.#app, userId)) + JSON.stringify(await everyItem(this.#app, userId));
      expect(this.#forgotten.filter((word) => held.includes(word))).toEqual([]);
    }
  }

  async #expectComplete(userId: string) {
    const messages = this.#kept.filter((said) => said.userId === userId).map(({ message }) => message);
    for (const kind of ["turn", "event", "fact"]) {
      const cited = (await listAll(this.#app, kind, userId)).flatMap(({ sources }) => sources.map((s) => s.turnId));
      expect({ kind, cited: cited.sort() }).toEqual({ kind, cited: messages.map(({ id }) => id).sort() });
    }
    const summaries = await listAll(this.#app, "summary", userId);
    const windowOf = (at: Date) => new Date(at.getTime() - (at.getTime() % HOUR_MS)).toISOString();
    const windows = new Set(messages.map(({ at }) => windowOf(at)));
    expect(summaries.map(({ span }) => span?.from).sort()).toEqual([...windows].sort());
    for (const { id, at } of messages)
      expect(summaries.find(({ span }) => span?.from === windowOf(at))?.text).toContain(id);
  }
}

/** Plays one seed's steps, checks the end state, and gives the kinds of trouble that were met on the way. */
export async function simulate(seed: number, place: Partial<MemoryOptions>) {
  const world = new World(place);
  for (const slot of [0, 1, 2]) await world.start(slot);
  for (const { kind, a, b } of fc.sample(steps, { seed, numRuns: 1, unbiased: true })[0]!)
    await (world as any)[kind](a, b);
  await world.settle();
  return world.met;
}

export const TROUBLE = [
  "crash",
  "thaw after the lease",
  "forget during a call",
  "frozen in extract",
  "frozen in summarize",
  "frozen in embed",
  "PROVIDER_UNAVAILABLE",
  "UNUSABLE_REPLY",
];

/** EVENTMEM_TEST_SEEDS asks for a longer run. */
export function seeds(count: number) {
  return Array.from({ length: Number(process.env.EVENTMEM_TEST_SEEDS ?? count) }, (_, index) => index + 1);
}
