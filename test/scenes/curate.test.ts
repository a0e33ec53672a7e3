import { describe, expect, test } from "@jest/globals";
import { DAY_MS } from "../../src/domain/time.js";
import { FakeClock, FakeEmbedder, FakeLlm } from "../../src/testing/index.js";
import { bytesIn, exportText, gate, listAll, open, tempFolder, textsOf } from "../support/memories.js";
import { rememberSubjects, texts, userId } from "./notes.js";

const TWICE = ["I have a greyhound called Biscuit.", "I have a greyhound named Biscuit."];
const STALE = { code: "INVALID_INPUT", message: expect.stringContaining("stale") };

async function saidTwice(options = {}) {
  const memory = await open(options);
  for (const [i, content] of TWICE.entries()) {
    const message = { id: `t${i}`, speaker: "Ana", content, at: `2024-0${i + 3}-01T12:00:00Z` };
    await memory.add(message, { userId, conversationId: `c${i}`, forceExtract: true });
  }
  return memory;
}

function curator(...proposals: unknown[]) {
  return new FakeLlm(({ purpose }) => (purpose === "curate" ? JSON.stringify({ proposals }) : undefined));
}

describe("without an LLM", () => {
  test("a plan changes nothing; applying it merges, cites both turns and can be undone", async () => {
    const embedder = new FakeEmbedder();
    const memory = await saidTwice({ embedder });
    const [facts, turns] = [await listAll(memory, "fact"), await listAll(memory, "turn")];
    const plan = await memory.curate({ userId });
    expect(plan).toMatchObject({ applied: false, proposals: [{ action: "merge", entries: facts }] });
    expect(await listAll(memory, "fact")).toEqual(facts);

    await memory.flush();
    await memory.curate({ userId, apply: true, proposals: JSON.parse(JSON.stringify(plan.proposals)) });
    const [merged, ...others] = await listAll(memory, "fact");
    expect([merged?.sources.map(({ turnId }) => turnId), merged?.eventId, others]).toEqual([
      ["t0", "t1"],
      undefined,
      [],
    ]);
    expect((await memory.status({ userId })).backlog.embed).toBe(1);
    expect((await memory.scene("greyhound", { userId })).items).toEqual([merged]);
    expect((await memory.atlas({ userId })).total).toBe(1);
    expect((await memory.curate({ userId })).proposals).toEqual([]);
    expect(await listAll(memory, "turn")).toEqual(turns);

    const { undone } = await memory.undoCuration({ userId });
    expect(undone).toMatchObject([{ id: plan.proposals[0]?.id, retired: facts, created: [merged] }]);
    expect(await listAll(memory, "fact")).toEqual(facts);
    expect(await memory.undoCuration({ userId })).toEqual({ undone: [] });
  });

  test("an original comes back where the merged entry is out of scope", async () => {
    const memory = await saidTwice();
    const [first] = await listAll(memory, "fact");
    await memory.curate({ userId, apply: true });
    expect((await memory.scene("greyhound", { userId, asOf: "2024-03-15" })).items).toEqual([first]);
    expect((await memory.scene("greyhound", { userId, conversationId: "c0" })).items).toEqual([first]);
  });

  test.each([
    ["Ana really loves green tea.", "ana likes green tea", 1],
    ["On Sundays, Ana swims.", "Ana swims on Sundays.", 1],
    ["Ana likes tea.", "Ana likes coffee.", 0],
    ["Ana likes tea.", "Tom likes tea.", 0],
    ["Ana does eat fish.", "Ana does not eat fish.", 0],
    ["Ana has 2 cats.", "Ana has 3 cats.", 0],
    ["The freezer is at -5.", "The freezer is at 5.", 0],
    ["The rent is £900.", "The rent is €900.", 0],
    ["Ana has few friends.", "Ana has a few friends.", 0],
    ["Ana takes vitamin A.", "Ana takes vitamin.", 0],
    ["Ana owes Tom money.", "Tom owes Ana money.", 0],
    ["Ana eats before running.", "Ana eats after running.", 0],
    ["Ana smokes.", "Ana smoked.", 0],
    ["Ana swam yesterday.", "Ana swam yesterday.", 0],
  ])("%s and, a week later, %s make %i merges", async (one, other, merges) => {
    const memory = await open();
    await memory.remember(one, { userId, topic: "life", at: "2024-03-01" });
    await memory.remember(other, { userId, topic: "life", at: "2024-03-08" });
    expect((await memory.curate({ userId })).proposals).toHaveLength(merges);
  });

  test("the same words about two subjects, or in a slot, stay apart", async () => {
    const memory = await open();
    for (const subject of ["Ana", "Tom"]) await memory.remember("Likes tea.", { userId, subject });
    for (const at of ["2024-01-01", "2024-02-01"]) {
      await memory.remember("Ana's desk is 12.", { userId, at, topic: "work", slot: "desk" });
    }
    expect((await memory.curate({ userId })).proposals).toEqual([]);
  });
});

describe("a plan that is passed back", () => {
  test("is refused when edited, applied twice, or its entry is forgotten", async () => {
    const memory = await saidTwice();
    const { proposals } = await memory.curate({ userId });
    const apply = (given = proposals, user = userId) => memory.curate({ userId: user, apply: true, proposals: given });
    await expect(apply([{ ...proposals[0]!, text: "Ana has a wolf." }])).rejects.toMatchObject(STALE);
    await expect(apply([...proposals, ...proposals])).rejects.toMatchObject(STALE);
    await expect(apply(proposals, "tom")).rejects.toMatchObject(STALE);
    const outcomes = await Promise.allSettled([apply(), apply()]);
    expect(outcomes).toMatchObject([{ status: "fulfilled" }, { reason: STALE }]);
    await memory.undoCuration({ userId });
    await memory.forget({ userId, conversationId: "c0" });
    await expect(apply()).rejects.toMatchObject(STALE);
    expect(await listAll(memory, "fact")).toHaveLength(1);
  });

  test.each([
    [{ proposals: [] }, "apply: true"],
    [{ sceneId: "nowhere" }, "no scene"],
    [{ sceneId: "a", query: "b" }, "exclude"],
    [{ apply: true, dryRun: true }, "exclude"],
  ])("%j is refused", async (options, cause) => {
    await expect((await open()).curate({ userId, ...options })).rejects.toThrow(cause);
  });
});

describe("with an LLM", () => {
  const abstraction = { action: "abstract", entries: [2, 3], text: "Ana is a daring paddler." };

  async function withSubjects(llm: FakeLlm, options = {}) {
    const memory = await open({ llm, ...options });
    await rememberSubjects(memory);
    return memory;
  }

  test("it sees one scene as quoted data, and its plan is applied with no second call", async () => {
    const merge = { action: "Merge", entries: ["3", 4], text: "Ana capsized and lost a paddle." };
    const llm = curator(abstraction, merge, { action: "retire", entries: [5], text: null, reason: "Trivial." });
    const memory = await withSubjects(llm);
    const { estimate } = await memory.curate({ userId, dryRun: true });
    expect([estimate?.calls, llm.calls.length]).toEqual([3, 0]);

    const { proposals } = await memory.curate({ userId, query: "kayak" });
    expect(llm.calls[0]?.messages[1]?.content).toMatch(/^(\[\d\] \(said 2024-03-1\d\) "[^"]*kayak[^"]*"\n?){5}$/);
    await memory.curate({ userId, apply: true, proposals });
    expect(llm.calls).toHaveLength(1);
    const facts = await listAll(memory, "fact");
    expect(texts(facts).filter((text) => /kayak|paddle/.test(text))).toEqual([
      "Ana is happiest in a kayak on a river.",
      "Ana paddles her kayak up the river weekly.",
      abstraction.text,
      merge.text,
    ]);
    expect(facts.find(({ text }) => text === abstraction.text)?.abstraction).toBeGreaterThan(2 / 3);

    await memory.undoCuration({ userId, ids: [proposals[2]!.id] });
    expect(await textsOf(memory, "fact")).toContain("Ana patched the kayak by the river.");
    expect((await memory.undoCuration({ userId, all: true, dryRun: true })).undone).toHaveLength(2);
    await expect(memory.undoCuration({ userId, ids: [proposals[2]!.id] })).rejects.toThrow("not applied");
  });

  test("bad and overlapping proposals are left out", async () => {
    const llm = curator(
      { action: "retire", entries: [1] },
      { action: "merge", entries: [1, 2], text: "Overlaps the first." },
      { action: "merge", entries: [2, 99], text: "Names a stranger." },
      { action: "merge", entries: [2, 3] },
      { action: "delete", entries: [4] },
      { action: "retire", entries: [6] },
      null,
    );
    const memory = await withSubjects(llm);
    await memory.remember("Ana keeps the kayak at the river mill.", { userId, topic: "boats", slot: "mooring" });
    const { proposals, warnings } = await memory.curate({ userId, query: "kayak" });
    expect(proposals).toMatchObject([{ action: "retire" }]);
    expect(warnings).toEqual([expect.stringContaining("Left out 6")]);
  });

  test("an unusable reply is a warning among good ones, and an error alone", async () => {
    const llm = new FakeLlm(({ messages }) => (messages[1]?.content.includes("kayak") ? "Sorry." : undefined));
    const memory = await withSubjects(llm);
    expect((await memory.curate({ userId })).warnings).toEqual([expect.stringContaining("1 of 3")]);
    await expect(memory.curate({ userId, query: "kayak" })).rejects.toMatchObject({ code: "UNUSABLE_REPLY" });
  });

  test("forgetting an entry that the model merely saw erases what it wrote", async () => {
    const folder = tempFolder();
    const memory = await withSubjects(curator(abstraction), { store: `${folder}/memory.db` });
    const { proposals } = await memory.curate({ userId, query: "kayak", apply: true });
    expect(await exportText(memory)).toContain("daring");
    await memory.forget({ userId, ids: [proposals[0]!.seen[0]!] });
    expect(await exportText(memory)).not.toContain("daring");
    expect(bytesIn(folder).includes("daring")).toBe(false);
  });

  test("nothing comes of a review during which an entry was forgotten", async () => {
    const { script, reached, release } = gate("curate");
    const llm = new FakeLlm(async (request) => (await script(request)) ?? JSON.stringify({ proposals: [abstraction] }));
    const memory = await withSubjects(llm);
    const { items } = await memory.scene("kayak", { userId });
    const curating = memory.curate({ userId, query: "kayak", apply: true });
    await reached;
    await memory.forget({ userId, ids: [items[0]!.id] });
    release();
    expect((await curating).proposals).toEqual([]);
    expect(await exportText(memory)).not.toContain("daring");
  });

  test("undoing a curation undoes the later one that built on it", async () => {
    const memory = await withSubjects(curator({ action: "merge", entries: [1, 2], text: "Ana and her river kayak." }));
    const before = await listAll(memory, "fact");
    const first = await memory.curate({ userId, query: "kayak", apply: true });
    await memory.curate({ userId, query: "kayak", apply: true });
    expect((await memory.undoCuration({ userId, dryRun: true })).undone).toHaveLength(1);
    expect((await memory.undoCuration({ userId, ids: [first.proposals[0]!.id] })).undone).toHaveLength(2);
    expect(await listAll(memory, "fact")).toEqual(before);
  });
});

describe("the schedule", () => {
  async function workAfter(memory: any, clock: FakeClock, days: number) {
    await clock.advance(days * DAY_MS);
    await memory.work({ maxMs: 10_000 });
    return (await listAll(memory, "fact")).length;
  }

  test("is off by default", async () => {
    const clock = new FakeClock();
    const memory = await saidTwice({ clock });
    expect([await workAfter(memory, clock, 0), await workAfter(memory, clock, 400)]).toEqual([2, 2]);
  });

  test("applies when due, and not again what a person has undone", async () => {
    const clock = new FakeClock();
    const memory = await saidTwice({ clock, curation: { everyDays: 7 } });
    const counts = [];
    for (const days of [0, 6, 1]) counts.push(await workAfter(memory, clock, days));
    await memory.undoCuration({ userId });
    expect([...counts, await workAfter(memory, clock, 7)]).toEqual([2, 2, 1, 2]);
  });

  test("spends tokens only on scenes with new entries", async () => {
    const [clock, llm] = [new FakeClock(), curator()];
    const memory = await open({ clock, llm, curation: { everyDays: 1 } });
    await rememberSubjects(memory);
    for (const days of [0, 1, 1]) await workAfter(memory, clock, days);
    expect(llm.calls).toHaveLength(3);
    await memory.remember("Ana sold the kayak at the river.", { userId });
    await workAfter(memory, clock, 1);
    expect(llm.calls).toHaveLength(4);
  });
});
