import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import type { Memory } from "../../src/index.js";
import { FakeClock, FakeLlm } from "../../src/testing/index.js";
import { everyItem, exportText, listAll, open, tempFolder } from "../support/memories.js";

const userId = "ana";
const home = { userId, topic: "life/home", slot: "home" };
const porto = { content: "I live in Porto.", at: "2022-05-01T10:00:00Z" };
const oslo = { content: "I moved to Oslo.", at: "2024-05-01T10:00:00Z" };

async function currentIn(memory: Memory, place: any = home) {
  return (await memory.history(place)).results.filter((item) => !item.supersededBy).map(({ text }) => text);
}

async function say(memory: Memory, ...messages: any[]) {
  for (const message of messages) await memory.add(message, { userId, forceExtract: true });
}

test.each([
  ["in order", [porto, oslo]],
  ["in reverse", [oslo, porto]],
])("a move arriving %s marks the old turn and brings the new one along", async (_, messages) => {
  const memory = await open();
  await say(memory, ...messages);
  const [old, current] = (await memory.history(home)).results;
  expect([old!.text, current!.text]).toEqual([expect.stringContaining("Porto"), expect.stringContaining("Oslo")]);
  expect([old!.supersededBy, current!.supersededBy]).toEqual([current!.id, undefined]);
  const { context } = await memory.recall("Where do I live?", { userId });
  expect(context).toContain("I live in Porto. [outdated]");
  expect(context).toMatch(/Oslo\.\n/);
});

test("a user who is named in some turns and not in others is one person", async () => {
  const memory = await open();
  await say(memory, { ...porto, role: "user", speaker: "Marit" }, oslo);
  expect(await currentIn(memory)).toEqual([expect.stringContaining("Oslo")]);
});

test("nothing said after asOf leaks through any reading", async () => {
  const memory = await open();
  await say(memory, porto, oslo);
  await memory.remember("The Oslo flat has a sauna.", { userId, topic: "places/oslo", at: "2024-06-01" });
  await memory.summarize({ userId, retrievalScope: "global" });
  const then = { userId, asOf: "2023-01-01" };
  const readings = [
    await memory.recall("Summarise where I live", { ...then, explain: true }),
    await memory.search("Where do I live, which places?", { ...then, focus: true, explain: true }),
    await memory.history({ ...home, ...then }),
    await memory.topics({ ...then, items: 5 }),
  ].map((reading) => JSON.stringify(reading));
  for (const reading of readings) {
    expect(reading).toContain("Porto");
    expect(reading).not.toMatch(/oslo|supersededBy|outdated/i);
  }
});

test("the latest value said is current, whatever the order of arrival", async () => {
  const years = [2019, 2020, 2021, 2022, 2023];
  const property = fc.asyncProperty(fc.shuffledSubarray(years, { minLength: 2 }), async (order) => {
    const memory = await open();
    for (const year of order) await memory.remember(`Flat number ${year}.`, { ...home, at: `${year}-01-01` });
    expect((await memory.history(home)).results.map(({ text }) => text)).toEqual(
      order.toSorted().map((year) => `Flat number ${year}.`),
    );
    expect(await currentIn(memory)).toEqual([`Flat number ${Math.max(...order)}.`]);
  });
  await fc.assert(property, { seed: 4, numRuns: 8 });
});

test("a new value touches no other subject, topic or slot", async () => {
  const memory = await open();
  await memory.remember("Ben lives in Rome.", { ...home, subject: "Ben" });
  await memory.remember("The boat is kept in Faro.", { ...home, topic: "life/boat" });
  await memory.remember("The rent is 900.", { ...home, slot: "rent" });
  await memory.remember("Home is Porto.", home);
  await memory.remember("Home is Oslo.", { userId, topic: "Life / Home/", slot: "Home" });
  const outdated = (await listAll(memory, "fact")).filter(({ supersededBy }) => supersededBy);
  expect(outdated.map(({ text }) => text)).toEqual(["Home is Porto."]);
  expect(await currentIn(memory, { ...home, subject: "ben" })).toEqual(["Ben lives in Rome."]);
});

test.each([{}, { role: "user", name: "Marta" }, { speaker: "Marta" }])(
  "a note with no subject is about the user who spoke as %j",
  async (who) => {
    const memory = await open();
    await say(memory, { ...porto, ...who });
    await memory.remember("I live in Oslo", home);
    expect(await currentIn(memory)).toEqual(["I live in Oslo"]);
  },
);

test("among several speakers, a note is about the one whose name opens it", async () => {
  const memory = await open();
  await say(memory, { ...porto, speaker: "Marta" }, { content: "I live in Rome.", speaker: "Ben" });
  await memory.remember("Marta lives in Oslo.", home);
  expect(await currentIn(memory)).toEqual(["Ben lives in Rome.", "Marta lives in Oslo."]);
});

test("saying a value again is no change, and going back to one is", async () => {
  const memory = await open();
  await say(memory, porto);
  await memory.remember("I still live in Porto.", { userId, at: "2023-01-01" });
  expect(await currentIn(memory)).toHaveLength(2);
  await say(memory, oslo);
  await memory.remember("Back for good.", { ...home, value: "porto", at: "2025-01-01" });
  expect(await currentIn(memory)).toEqual(["Back for good."]);
});

test("values that differ by a sign alone are different", async () => {
  const memory = await open();
  const blood = { userId, topic: "life/health", slot: "blood_type" };
  for (const text of ["Blood type A+", "Blood type A-"]) await memory.remember(text, blood);
  expect(await currentIn(memory, blood)).toEqual(["Blood type A-"]);
});

test("within one millisecond, what has no time of its own goes by arrival, also after export", async () => {
  const memory = await open({ clock: new FakeClock() });
  await memory.add(["I live in Porto.", "I moved to Oslo."], { userId });
  await memory.remember("Home is Rome.", home);
  await memory.remember("Home is Lima.", home);
  await memory.flush();
  const file = join(tempFolder(), "export.jsonl");
  writeFileSync(file, await exportText(memory));
  const restored = await open();
  await restored.importFile(file, { userId });
  for (const one of [memory, restored]) {
    expect(await currentIn(one)).toEqual(["Home is Lima."]);
    expect((await one.conflicts({ userId })).results).toEqual([]);
  }
});

test("different values at one given instant both stand, as a conflict that a correction settles", async () => {
  const memory = await open();
  await memory.remember("Home is Faro.", { ...home, at: "2020-01-01" });
  const wrong = await memory.remember("Home is Porto.", { ...home, at: "2024-01-01" });
  await memory.remember("Home is Oslo.", { ...home, at: "2024-01-01" });
  expect((await memory.conflicts({ userId })).results).toMatchObject([
    { reason: "simultaneous", slot: "home", items: [{ text: "Home is Porto." }, { text: "Home is Oslo." }] },
  ]);
  await memory.remember("Home is Oslo.", { userId, replaces: wrong.id });
  expect((await memory.conflicts({ userId })).results).toEqual([]);
});

test("an undated value is a conflict, and neither side is outdated", async () => {
  const memory = await open();
  const file = join(tempFolder(), "chat.json");
  writeFileSync(file, JSON.stringify([{ role: "user", content: porto.content }]));
  await memory.importFile(file, { userId });
  await memory.flush();
  await say(memory, oslo);
  expect(await currentIn(memory)).toHaveLength(2);
  expect((await memory.conflicts({ userId })).results).toMatchObject([{ reason: "undated" }]);
});

test("a model's slots: hobbies do not displace each other, and one turn cannot order two values", async () => {
  const entry = (text: string, turn: number, slot: string) => ({ text, turns: [turn], topic: "life/misc", slot });
  const entries = [
    entry("Ana paints.", 1, "hobby"),
    entry("Ana climbs.", 2, "hobby"),
    entry("Ana has a cat.", 1, "pet"),
    entry("Ana has a dog.", 2, "pet"),
    entry("Ana drives a Golf.", 2, "car"),
    entry("Ana drives a Fiat.", 2, "car"),
  ];
  const memory = await open({ llm: new FakeLlm(() => JSON.stringify({ entries })) });
  await say(memory, ["First things.", "More things."]);
  expect((await everyItem(memory)).filter(({ supersededBy }) => supersededBy)).toEqual([]);
  expect((await memory.conflicts({ userId })).results).toMatchObject([{ reason: "simultaneous", slot: "car" }]);
});

test("wordings that clash are listed, and those that merely differ are not", async () => {
  const memory = await open();
  const clashing = [
    ["I love coffee.", "I don't like coffee any more."],
    ["My birthday is 3 May.", "My birthday is 5 June."],
  ];
  for (const text of [...clashing.flat(), "I love tea.", "I love cake."]) await memory.remember(text, { userId });
  await memory.remember("Ben hates tea.", { userId, subject: "Ben" });
  const { results } = await memory.conflicts({ userId });
  expect(results.map(({ items }) => items.map(({ text }) => text))).toEqual(clashing);
  expect((await memory.conflicts({ userId, subject: "Ben" })).results).toEqual([]);
});

test("a correction supersedes an entry with no slot and its turn, until it is forgotten", async () => {
  const memory = await open();
  await say(memory, { content: "I adopted a greyhound called Bolt.", at: "2024-01-01" });
  const [fact] = await listAll(memory, "fact");
  const note = await memory.remember("Bolt is a whippet.", { userId, replaces: fact!.id });
  expect(note).toMatchObject({ topic: fact!.topic, subject: fact!.subject });
  expect((await listAll(memory, "turn"))[0]!.supersededBy).toBe(note.id);
  expect((await memory.history({ userId, id: note.id })).results.map(({ id }) => id)).toEqual([fact!.id, note.id]);
  await memory.forget({ userId, ids: [note.id] });
  expect((await memory.get(fact!.id, { userId }))!.supersededBy).toBeUndefined();
});

test("correcting a past value leaves the present one standing", async () => {
  const memory = await open();
  await say(memory, porto, oslo);
  const [old, current] = (await memory.history(home)).results;
  await memory.remember("The flat was in Gaia, across the river.", { userId, replaces: old!.id });
  expect((await memory.get(current!.id, { userId }))!.supersededBy).toBeUndefined();
});

test("a correction outlasts a rebuild that words everything anew", async () => {
  const store = join(tempFolder(), "memory.db");
  const rules = await open({ store });
  await say(rules, { content: "I adopted a greyhound called Bolt.", at: "2024-01-01" });
  await say(rules, { content: "I started a pottery class.", at: "2024-02-01" });
  await rules.summarize();
  const [wrong] = await listAll(rules, "fact");
  const note = await rules.remember("Bolt is a whippet.", { userId, replaces: wrong!.id });

  const memory = await open({ store, llm: new FakeLlm() });
  const report = await memory.rebuild();
  const standing = (await listAll(memory, "fact")).filter(({ supersededBy }) => !supersededBy);
  expect(standing.map(({ text }) => text)).toEqual(["user said: I started a pottery class.", note.text]);
  expect((await memory.recall("greyhound", { userId })).context).toContain("called Bolt. [outdated]");
  expect(report).toMatchObject({ turns: 1, events: 1 });
  const summaries = await listAll(memory, "summary");
  expect(summaries.map(({ madeBy }) => madeBy!.split(" ")[0])).toEqual(["fake-llm", "fake-llm"]);
});

test("a rebuild that is cut off before its summaries leaves them to the worker", async () => {
  const store = join(tempFolder(), "memory.db");
  const first = await open({ store });
  await say(first, porto);
  await first.remember("I live in Gaia.", { userId, replaces: (await listAll(first, "fact"))[0]!.id });
  await first.summarize();
  await first.work({ maxMs: 10_000 });
  await Promise.all([expect(first.rebuild()).rejects.toMatchObject({ code: "CLOSED" }), first.close()]);

  const memory = await open({ store });
  expect(await listAll(memory, "summary")).toHaveLength(0);
  await memory.work({ maxMs: 10_000 });
  expect(await listAll(memory, "summary")).toHaveLength(1);
});

test("a rebuild with only summaries to write again still tries the model first", async () => {
  const store = join(tempFolder(), "memory.db");
  const rules = await open({ store });
  await say(rules, porto);
  await rules.remember("I live in Gaia.", { userId, replaces: (await listAll(rules, "fact"))[0]!.id });
  const { summaries } = await rules.summarize();

  const memory = await open({ store, llm: new FakeLlm(() => Object.assign(new Error("bad key"), { status: 401 })) });
  await expect(memory.rebuild()).rejects.toMatchObject({ code: "PROVIDER_REFUSED" });
  expect(await listAll(memory, "summary")).toEqual(summaries);
});
