import { describe, expect, test } from "@jest/globals";
import Database from "better-sqlite3";
import { withoutContexts } from "../../src/domain/context-frame.js";
import { countTokens } from "../../src/language/tokens.js";
import { FakeClock, FakeEmbedder } from "../../src/testing/index.js";
import { open, sampleMessages, tempFolder } from "../support/memories.js";
import { rememberSubjects, SUBJECTS, texts, userId } from "./notes.js";

async function withSubjects(options = {}) {
  const memory = await open(options);
  await rememberSubjects(memory);
  return memory;
}

describe.each([
  ["words alone", () => false],
  ["an embedder", () => new FakeEmbedder()],
])("with %s", (_, embedder) => {
  test("scenes are about subjects, not about levels of abstraction", async () => {
    const memory = await withSubjects({ embedder: embedder() });
    const { results, unclustered } = await memory.scenes({ userId });
    expect(unclustered).toBe(0);
    expect(results).toMatchObject([
      { label: expect.stringContaining("garden"), size: 8, spectrum: { abstract: 2, medium: 2, concrete: 4 } },
      { label: expect.stringContaining("violin"), size: 6, spectrum: { abstract: 1, medium: 2, concrete: 3 } },
      { label: expect.stringContaining("kayak"), size: 5, spectrum: { abstract: 1, medium: 1, concrete: 3 } },
    ]);
  });

  test("a scene brings entries that share no word with the query", async () => {
    const memory = await withSubjects({ embedder: embedder() });
    const { items, scene } = await memory.scene("rapids", { userId });
    expect(texts(items)).toEqual(SUBJECTS.kayak!.map(([text]) => text));
    expect(scene?.label).toContain("kayak");
  });
});

test("a tight budget is shared between abstract, medium and concrete entries", async () => {
  const memory = await withSubjects();
  const { items } = await memory.scene("potatoes", { userId, maxTokens: 85 });
  expect(items.map(({ abstraction }) => Math.floor(abstraction! * 3)).sort()).toEqual([0, 1, 2]);
  expect(texts(items).join()).toContain("potatoes");
});

test("a context is framed, counted exactly and never over budget", async () => {
  const memory = await withSubjects();
  for (let maxTokens = 1; maxTokens < 220; maxTokens += 7) {
    const { context, tokens } = await memory.scene("garden", { userId, maxTokens });
    expect(countTokens(context)).toBe(tokens);
    expect(tokens).toBeLessThanOrEqual(maxTokens);
    expect(withoutContexts(context)).toBe("");
  }
});

test("an abstract entry may be in two scenes, and a concrete one is not", async () => {
  const memory = await withSubjects();
  const both = "Ana's violin and orchestra mean as much as her kayak and river.";
  const trait = await memory.remember(both, { userId, abstraction: 0.95 });
  const happening = await memory.remember("Ana took the violin from the orchestra to the river kayak.", {
    userId,
    abstraction: 0,
  });
  const { points, scenes } = await memory.atlas({ userId });
  const scenesOf = (id: string) => points.find(({ item }) => item.id === id)?.sceneIds;
  expect(scenesOf(trait.id)).toHaveLength(2);
  expect(scenesOf(happening.id)).toHaveLength(1);
  expect(scenes.flatMap(({ id, shared }) => (shared > 0 ? id : [])).sort()).toEqual(scenesOf(trait.id)?.toSorted());
});

test("asOf keeps later entries out of the context, the counts and the label", async () => {
  const memory = await withSubjects();
  const result = await memory.scene("kayak", { userId, asOf: "2024-03-11" });
  expect(result.items).toHaveLength(2);
  expect(result.scene?.size).toBe(2);
  expect(JSON.stringify(result)).not.toContain("rapids");
});

test("a superseded entry is left out, until asOf goes back to its time", async () => {
  const memory = await withSubjects();
  const slot = { userId, topic: "boats", slot: "mooring" };
  await memory.remember("Ana keeps the kayak at the river mill.", { ...slot, at: "2024-04-01" });
  await memory.remember("Ana keeps the kayak at the river lock.", { ...slot, at: "2024-05-01" });
  const now = await memory.scene("kayak", { userId });
  expect(now.context).toContain("lock");
  expect(now.context).not.toContain("mill");
  expect((await memory.scene("kayak", { userId, asOf: "2024-04-15" })).context).toContain("mill");
});

test("a filter narrows a scene of a real conversation", async () => {
  const memory = await open();
  await memory.add(sampleMessages(), { userId, forceExtract: true });
  const { items } = await memory.scene("Brightwater", { userId, filter: { speaker: "Idris" } });
  expect(items.length).toBeGreaterThan(1);
  expect(new Set(items.map(({ speaker }) => speaker))).toEqual(new Set(["Idris"]));
  expect((await memory.scene("Brightwater", { userId, conversationId: "other" })).items).toEqual([]);
});

test("no entries, or a few unrelated ones, make no scene", async () => {
  const memory = await open();
  expect(await memory.scenes({ userId })).toEqual({ results: [], unclustered: 0 });
  expect(await memory.scene("tea", { userId })).toEqual({ context: "", tokens: 0, items: [] });
  expect(await memory.atlas({ userId })).toEqual({ total: 0, points: [], scenes: [] });
  for (const text of ["Tea calms her.", "The lease ends in spring.", "Tom plays chess.", "Wow!"]) {
    await memory.remember(text, { userId });
  }
  expect(await memory.scenes({ userId })).toEqual({ results: [], unclustered: 4 });
  const found = await memory.scene("tea", { userId });
  expect([texts(found.items), found.scene]).toEqual([["Tea calms her."], undefined]);
});

test("a few entries about one thing make one scene", async () => {
  const memory = await open();
  for (const [text] of SUBJECTS.kayak!.slice(0, 3)) await memory.remember(text, { userId });
  expect((await memory.scenes({ userId })).results).toMatchObject([{ size: 3 }]);
});

test("a forgotten entry leaves its scene at once", async () => {
  const memory = await withSubjects();
  await memory.work({ maxMs: 10_000 });
  const { items } = await memory.scene("kayak", { userId });
  await memory.forget({ userId, ids: items.filter(({ text }) => text.includes("rapids")).map(({ id }) => id) });
  const after = [
    await memory.scene("kayak", { userId }),
    await memory.scenes({ userId }),
    await memory.atlas({ userId }),
  ];
  expect(after[0]).toMatchObject({ scene: { size: 3 } });
  expect(JSON.stringify(after)).not.toContain("rapids");
});

test("the worker stores ids and numbers, and clusters again only after real growth", async () => {
  const store = `${tempFolder()}/memory.db`;
  const clock = new FakeClock();
  const memory = await withSubjects({ store, clock, embedder: new FakeEmbedder() });
  const storedAfterWork = async () => {
    await memory.flush();
    await memory.work({ maxMs: 10_000 });
    const database = new Database(store, { readonly: true });
    const value = database.prepare("SELECT value FROM eventmem_state WHERE name = 'scenes'").pluck().get();
    database.close();
    return JSON.parse(value as string);
  };
  const first = await storedAfterWork();
  expect(first).toEqual({ entries: 19, embedded: 19, cores: expect.any(Array) });
  expect(first.cores.flat().join("")).toMatch(/^[0-9a-f]+$/);

  await memory.remember("Ana sold the kayak at the river.", { userId });
  expect(await storedAfterWork()).toEqual(first);
  expect((await memory.scene("kayak", { userId })).context).toContain("sold");

  for (const bread of ["rye", "spelt", "barley", "wheat"]) {
    await memory.remember(`Ana baked sourdough bread from ${bread} flour.`, { userId });
  }
  expect((await storedAfterWork()).cores).toHaveLength(4);
});

describe("atlas", () => {
  test("abstract entries lie near the centre, and a scene's entries lie together", async () => {
    const { points, total } = await (await withSubjects()).atlas({ userId });
    expect([total, points.length]).toEqual([19, 19]);
    const distance = (a: number[], b: number[]) => Math.hypot(...a.map((value, i) => value - b[i]!));
    const radii = points
      .toSorted((a, b) => b.item.abstraction! - a.item.abstraction!)
      .map(({ position }) => Number(Math.hypot(...position).toFixed(1)));
    expect(radii).toEqual(radii.toSorted((a, b) => a - b));
    expect([radii[0], radii.at(-1)]).toEqual([0.2, 0.9]);
    const concrete = points.filter(({ item }) => item.abstraction === 0.1);
    for (const point of concrete) {
      for (const key of ["position", "vector"] as const) {
        const [, nearest] = concrete.toSorted(
          (a, b) => distance(a[key]!, point[key]!) - distance(b[key]!, point[key]!),
        );
        expect(nearest?.sceneIds).toEqual(point.sceneIds);
      }
    }
  });

  test("a sample is the same from another process", async () => {
    const store = `${tempFolder()}/memory.db`;
    const first = await (await withSubjects({ store })).atlas({ userId, limit: 7 });
    expect([first.total, first.points.length]).toEqual([19, 7]);
    expect(await (await open({ store })).atlas({ userId, limit: 7 })).toEqual(first);
  });

  test("an entry has no vector until it is embedded", async () => {
    const memory = await withSubjects({ embedder: new FakeEmbedder() });
    const { id } = await memory.remember("Ana sold the kayak at the river.", { userId });
    const pointOf = async () => (await memory.atlas({ userId })).points.find(({ item }) => item.id === id);
    expect(await pointOf()).not.toHaveProperty("vector");
    await memory.flush();
    expect((await pointOf())?.vector).toHaveLength(20);
  });
});

test("past the sample, the rest of the entries are assigned", async () => {
  const subjects = ["garden compost", "violin orchestra", "kayak river", "bread flour", "chess bishop", "tax invoice"];
  const entries = Array.from({ length: 2400 }, (_, i) => ({ text: `${subjects[i % 6]} item${i}`, turns: [1] }));
  const complete = async () => ({ text: JSON.stringify({ entries }) });
  const memory = await open({ llm: { fingerprint: "many", complete } });
  await memory.add("Here is everything.", { userId, forceExtract: true });
  const { results, unclustered } = await memory.scenes({ userId });
  expect([results.map(({ size }) => size), unclustered]).toEqual([[400, 400, 400, 400, 400, 400], 0]);
});
