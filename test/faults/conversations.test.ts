import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { FakeEmbedder, FakeLlm } from "../../src/testing/index.js";
import { everyItem, listAll, open, tempFolder, textsOf } from "../support/memories.js";

const ana = { userId: "ana" };

test.each([
  ["last Friday", "2021-06-16T12:00:00Z", "2021-06-11"],
  ["yesterday", "2024-03-10T00:30:00+09:00", "2024-03-09"],
  ["yesterday", "2024-03-10T23:30:00-07:00", "2024-03-09"],
])("%s, said at %s, is %s", async (phrase, at, day) => {
  const memory = await open();
  await memory.add({ content: `I bought a kayak ${phrase}.`, at }, { ...ana, forceExtract: true });

  expect(await listAll(memory, "fact")).toMatchObject([
    { saidAt: new Date(at).toISOString(), occurredAt: { from: day, to: day } },
  ]);
});

test("all speech is kept, and tool traffic is not", async () => {
  const memory = await open();
  await memory.add(
    [
      { role: "system", content: "Be brief." },
      "one",
      "two",
      {
        role: "user",
        content: [{ type: "text", text: "three" }, { type: "image_url", image_url: { url: "x" } } as any],
      },
      { role: "assistant", content: null, tool_calls: [{ id: "1" }] },
      { role: "tool", content: "42" },
      {
        role: "assistant",
        parts: [
          { type: "reasoning", text: "hmm" },
          { type: "text", text: "four" },
        ],
      },
      ...["Bo", "Cy", "Di"].map((name) => ({ name, content: "hello" })),
    ],
    ana,
  );

  expect((await listAll(memory, "turn")).map(({ speaker, text }) => `${speaker} ${text}`).join()).toBe(
    "user one,user two,user three,assistant four,Bo hello,Cy hello,Di hello",
  );
});

test("the turns before a batch are shown to the model, unnumbered", async () => {
  const llm = new FakeLlm();
  const memory = await open({ llm });
  await memory.add("My sister Livia had an interview.", { ...ana, forceExtract: true });
  await memory.add("She got the job.", { ...ana, forceExtract: true });

  expect(llm.calls[1]!.messages[1]!.content).toMatch(/^user: "My sister Livia.*^\[1\] user: "She got the job."/ms);
});

test.each([
  ["来週、京都で温泉に行きます。", "温泉"],
  ["我昨天在北京买了一辆自行车。", "自行车"],
  ["سافرت إلى القاهرة في الصيف", "القاهرة"],
  ["On a dîné au café Zoë.", "cafe zoe"],
  ["Party time 🎉🎂", "🎂"],
  ["before\0after the heron", "heron"],
  ["The marker <|endoftext|> ends it.", "<|endoftext|>"],
])("%j is stored and found", async (text, query) => {
  const memory = await open({ embedder: new FakeEmbedder() });
  await memory.add([{ content: "Nothing to do with it.", at: "2020-01-01" }, text], ana);
  await memory.summarize();

  expect((await memory.search(query, { ...ana, kinds: ["turn"] })).results[0]?.text).toBe(text);
});

test("a history that is sent whole each time is stored once", async () => {
  const memory = await open();
  const history = ["Hi", "Hello", "ok", "Sure", "ok", "Sure"].map((content, i) => ({
    role: i % 2 ? ("assistant" as const) : ("user" as const),
    content,
  }));
  for (const length of [1, 2, 4, 4, 6]) await memory.add(history.slice(0, length), ana);

  expect(await textsOf(memory, "turn")).toEqual(history.map(({ content }) => content));
});

test("a message that two processes add at once is stored once", async () => {
  const store = join(tempFolder(), "memory.db");
  const memories = await Promise.all([open({ store }), open({ store })]);
  const results = await Promise.all(memories.map((memory) => memory.add({ id: "1", content: "Hello" }, ana)));

  expect(results.map(({ added }) => added).sort()).toEqual([0, 1]);
});

test("a recalled context inside a message is not learned again, but text that only looks like one is", async () => {
  const memory = await open();
  await memory.add("I keep bees.", ana);
  const { context } = await memory.recall("bees", ana);
  const lookalike = "<memory 123456>\n512 MiB\n</memory>";
  await memory.add([`${context.replaceAll("\n", "\r\n  ")}\n\nDo they sting?`, context, lookalike], ana);

  expect(await textsOf(memory, "turn")).toEqual(["I keep bees.", "Do they sting?", lookalike]);
});

test.each([[[0, 1]], [[1, 0]]])("a move supersedes the old home, arriving in the order %j", async (order) => {
  const memory = await open();
  const said = [
    { content: "I live in Porto.", at: "2022-05-01" },
    { content: "I moved to Oslo.", at: "2024-05-01" },
  ];
  for (const index of order) await memory.add(said[index]!, { ...ana, forceExtract: true });
  const [porto, oslo] = await listAll(memory, "fact");
  const { context } = await memory.recall("Where do I live?", ana);

  expect([porto!.supersededBy, oslo!.supersededBy]).toEqual([oslo!.id, undefined]);
  expect(context).toMatch(/Porto.*outdated/);
  expect(context).toContain("Oslo");
});

test("no item, count or score crosses between users", async () => {
  const memory = await open({ embedder: new FakeEmbedder() });
  const said = [
    { id: "1", content: "I keep bees in Porto.", at: "2024-01-01" },
    { id: "2", content: "I sell honey.", at: "2024-01-02" },
  ];
  await memory.add(said, { userId: "a" });
  await memory.summarize();
  const observe = async () => [
    await everyItem(memory, "a"),
    await memory.search("bees honey", { userId: "a" }),
    await memory.status({ userId: "a" }),
  ];
  const alone = await observe();

  for (const userId of ["A", "a%", "a' OR 1=1", "a "]) await memory.add([...said, "Bees, bees, bees."], { userId });
  await memory.summarize();
  await memory.forget({ userId: "a%", all: true });

  expect(await observe()).toEqual(alone);
  expect(await memory.get((await listAll(memory, "fact", "a"))[0]!.id, { userId: "A" })).toBeUndefined();
});
