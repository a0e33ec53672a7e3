import { describe, expect, test } from "@jest/globals";
import { chatgptChat, importing, jsonLines, skipsOf } from "./importing.js";

const { load, said, times, turns } = importing();

describe("ChatGPT", () => {
  test("keeps speech and voice, and leaves out what is hidden, meant for a tool or not to be remembered", async () => {
    const voice = [{ content_type: "audio_transcription", text: "Book the ferry" }, { asset_pointer: "file-1" }];
    const report = await load([
      chatgptChat("trip", [
        { parts: ["I am a vet"], metadata: { is_visually_hidden_from_conversation: true } },
        { content: { content_type: "user_editable_context", user_profile: "I am a vet" } },
        { content: { content_type: "multimodal_text", parts: voice } },
        { role: "assistant", parts: ["search(ferry)"], recipient: "web" },
        { role: "tool", parts: ["results"] },
        { role: "assistant", parts: ["It leaves at nine"] },
      ]),
      null,
      chatgptChat("private", ["A secret"], { is_do_not_remember: true }),
    ]);
    expect(await said()).toEqual(["user: Book the ferry", "assistant: It leaves at nine"]);
    expect(report).toMatchObject({ formats: ["chatgpt"], conversations: 1, turns: 2, added: 2 });
    expect(skipsOf(report)).toMatchObject({ "hidden message": 1, 'conversation marked "do not remember"': 1 });
    expect(report.skipped).toContainEqual(
      expect.objectContaining({ reason: "not a record of this format", record: 2 }),
    );
  });

  test("removes citations, but keeps the names that markers stand for", async () => {
    const text = 'Go to \uE200entity\uE202["city","Whitby",0]\uE201.\uE200cite\uE202turn0search1\uE201【4†source】';
    await load(chatgptChat("c", [{ role: "assistant", parts: [text] }]));
    expect(await said()).toEqual(["assistant: Go to Whitby."]);
  });

  test("starts at the newest leaf when the pointer dangles, and dates a turn by the one before", async () => {
    const chat = chatgptChat("c", ["Question", { role: "assistant", parts: ["Old"] }], { current_node: "gone" });
    const reply = (parent, text, create_time) => ({
      parent,
      message: { author: { role: "assistant" }, create_time, content: { parts: [text] } },
    });
    Object.assign(chat.mapping, { retry: reply("n0", "New", null), last: reply("retry", "More", 1_700_000_060.5) });
    await load(chat);
    expect(await said()).toEqual(["user: Question", "assistant: New", "assistant: More"]);
    expect(await times()).toEqual(["2023-11-14T22:13:20.000Z", "2023-11-14T22:13:20.000Z", "2023-11-14T22:14:20.500Z"]);
  });

  test("a leaf with no time is as new as the message before it", async () => {
    const chat = chatgptChat("c", ["Question", { role: "assistant", parts: ["Old"] }], { current_node: null });
    const node = (parent, role, text, create_time) => ({
      parent,
      message: { author: { role }, create_time, content: { parts: [text] } },
    });
    Object.assign(chat.mapping, {
      retry: node("n0", "assistant", "New", 1_800_000_000),
      last: node("retry", "user", "Thanks", null),
    });
    await load(chat);
    expect(await said()).toEqual(["user: Question", "assistant: New", "user: Thanks"]);
  });

  test("survives a cycle of parents", async () => {
    const chat = chatgptChat("c", ["One", "Two"]);
    chat.mapping.n0.parent = "n1";
    expect((await load(chat)).turns).toBe(2);
  });
});

describe("Claude", () => {
  const message = (uuid, parent, sender, text, created_at = "2024-03-09T10:00:00.123456+01:00") => ({
    uuid,
    parent_message_uuid: parent,
    sender,
    text: "This block is not supported",
    content: [
      { type: "thinking", thinking: "hm" },
      { type: "text", text },
    ],
    created_at,
  });
  const root = "00000000-0000-4000-8000-000000000000";
  const branches = [
    message("q", root, "human", "Why?"),
    message("a", "q", "assistant", "First"),
    message("b", "q", "assistant", "Second"),
  ];

  test("follows the given leaf, or else the later of two equally new ones", async () => {
    await load([
      { uuid: "one", chat_messages: branches, current_leaf_message_uuid: "a" },
      { uuid: "two", chat_messages: branches },
    ]);
    expect(await said()).toEqual(["user: Why?", "assistant: First", "user: Why?", "assistant: Second"]);
    expect((await times())[0]).toBe("2024-03-09T09:00:00.123Z");
  });

  test("drops thinking spans and artifact tags from an old reply", async () => {
    const text = '<antThinking>private</antThinking>Here: <antArtifact id="a">a poem</antArtifact>';
    await load({ uuid: "old", chat_messages: [{ uuid: "m", sender: "assistant", text, content: [] }] });
    expect(await said()).toEqual(["assistant: Here: a poem"]);
  });
});

describe("Claude Code", () => {
  const line = (uuid, type, content, extra = {}) => ({
    type,
    uuid,
    sessionId: "s1",
    timestamp: "2025-01-01T10:00:00Z",
    message: { id: "same", content },
    ...extra,
  });
  const text = (words) => ({ type: "text", text: words });

  test("keeps only what was typed and answered, from a file that is cut in the middle of a character", async () => {
    const log = jsonLines(
      { type: "summary", summary: "Earlier" },
      line("1", "user", [
        text("<ide_opened_file>a.ts</ide_opened_file>"),
        text("<system-reminder>x</system-reminder>Fix it"),
      ]),
      line("2", "assistant", [text("Looking")]),
      line("3", "user", [{ type: "tool_result", content: [text("output")] }]),
      line("4", "user", "<bash-input>ls</bash-input>"),
      line("5", "user", "A summary", { isCompactSummary: true }),
      line("6", "assistant", [text("API Error: 529")], { isApiErrorMessage: true }),
      line("7", "assistant", [text("Fixed")]),
    );
    const report = await load(Buffer.from(`${log}{"type":"user","message":"é`).subarray(0, -1));
    expect(await said()).toEqual(["user: Fix it", "assistant: Looking", "assistant: Fixed"]);
    expect(report.skipped).toContainEqual(expect.objectContaining({ reason: "broken JSON line", line: 9 }));
  });

  test("does not learn again what a resumed session copies", async () => {
    await load(jsonLines(line("1", "user", "Use tabs")));
    const resumed = { sessionId: "s2" };
    const report = await load(
      jsonLines(line("1", "user", "Use tabs", resumed), line("2", "user", "And lint", resumed)),
    );
    expect(report).toMatchObject({ added: 1, duplicates: 1 });
  });

  test("ties each session to the folder in which it began, unless the caller names a project", async () => {
    const log = jsonLines(
      line("1", "user", "<command-name>/init</command-name>", { cwd: "/code/shop" }),
      line("2", "user", "Use tabs", { cwd: "/code/shop/src" }),
      line("3", "user", "Fix the shader", { sessionId: "s2" }),
      line("4", "assistant", "Fixed", { sessionId: "s2", cwd: "/code/game" }),
      line("5", "user", "Hello", { sessionId: "s3" }),
    );
    const projects = async (userId) => (await turns(userId)).map(({ metadata }) => metadata.project);
    await load(log);
    expect(await projects("ana")).toEqual(["/code/shop", "/code/game", "/code/game", undefined]);
    await load(log, { userId: "ben", metadata: { project: "mine" } });
    expect(await projects("ben")).toEqual(["mine", "mine", "mine", "mine"]);
  });

  test("takes a session in which nobody spoke as empty, not as a failure", async () => {
    const report = await load(jsonLines(line("1", "user", "<command-name>/exit</command-name>")));
    expect(report).toMatchObject({ conversations: 0, turns: 0, warnings: [expect.stringContaining("nothing")] });
  });
});

describe("OpenAI-style messages", () => {
  const messages = [
    { role: "developer", content: "Be brief" },
    { role: "user", name: "Ana", content: [{ type: "input_text", text: "Weather?" }, { type: "image_url" }] },
    { role: "assistant", content: null, tool_calls: [{ id: "1" }] },
    { role: "tool", content: "12" },
    { role: "Assistant", content: [{ type: "output_text", text: "Mild" }] },
  ];

  test.each([
    ["a bare array", JSON.stringify(messages)],
    ["an indented object", JSON.stringify({ messages }, null, 2)],
    [
      "an object with a message on each line",
      `{"messages":[\n${messages.map((m) => JSON.stringify(m)).join(",\n")}\n]}`,
    ],
    ["one line", jsonLines({ messages })],
    ["a message on each line", jsonLines(...messages)],
    ["a wrapped list", JSON.stringify({ conversations: [{ messages }] }, null, 1)],
  ])("reads %s, undated", async (_, content) => {
    expect(await load(content)).toMatchObject({ formats: ["openai"], conversations: 1 });
    expect(await said()).toEqual(["Ana: Weather?", "assistant: Mild"]);
    expect((await turns()).map(({ role, saidAt }) => [role, saidAt])).toEqual([
      ["user", undefined],
      ["assistant", undefined],
    ]);
  });

  test("honours times in seconds, milliseconds and the given zone, and warns of one it cannot read", async () => {
    const stamps = ["soon", 1_700_000_000, 1_700_000_001_000, "2024-07-01 12:00"];
    const file = stamps.map((timestamp) => ({ role: "user", content: "Hi", timestamp }));
    const { warnings } = await load(jsonLines(...file), { timeZone: "Europe/Oslo" });
    expect(await times()).toEqual([
      undefined,
      "2023-11-14T22:13:20.000Z",
      "2023-11-14T22:13:21.000Z",
      "2024-07-01T10:00:00.000Z",
    ]);
    expect(warnings).toEqual([expect.stringMatching(/line 1: the time cannot be read/)]);
  });
});
