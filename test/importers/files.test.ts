import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { chatgptChat, importing, jsonLines, refusal, skipsOf, zipOf } from "./importing.js";

const kit = importing();
const { load, run, said, turns, write } = kit;
const user = (content) => ({ role: "user", content });

describe("zips and folders", () => {
  const account = {
    "export/conversations-000.json": [chatgptChat("a", ["First part"])],
    "export/conversations-001.json": [chatgptChat("b", ["Second part"])],
    "export/shared_conversations.json": [chatgptChat("c", ["Not a part"])],
    "export/user.json": "{ never parsed",
    "export/file-AbCdEfGhIjKlMnOpQrStUv-upload.csv": "speaker,text\nBob,An upload\n",
    "export/photo.png": Buffer.from([0x89, 0xff]),
    "export/notes.txt": "Milk, eggs",
    "__MACOSX/export/._conversations-000.json": Buffer.from([0, 5, 0xff]),
  };

  test("reads every part of a split export and nothing else, zipped or unpacked", async () => {
    const report = await load(await zipOf(account));
    expect(await said()).toEqual(["user: First part", "user: Second part"]);
    expect(skipsOf(report)).toEqual({
      "account file, left unread": 2,
      "media or other file that is no chat": 2,
      "file not read, as it is of no known chat format": 1,
    });
    for (const [name, content] of Object.entries(account)) write(`unpacked/${name}`, content);
    expect(await run(join(kit.folder, "unpacked"))).toMatchObject({ added: 0, duplicates: 2 });
  });

  test("reads a zip inside a zip, a folder of zips and several paths", async () => {
    write("batches/one.zip", await zipOf({ "Activity/Conversations__1.zip": await zipOf(account) }));
    write("batches/two.zip", await zipOf({ "_chat.txt": "[14/03/2024, 21:05:09] Ana: hi" }));
    const report = await run([join(kit.folder, "batches"), write("more.json", [user("Hello")])]);
    expect(report).toMatchObject({ formats: ["chatgpt", "whatsapp", "openai"], conversations: 4, added: 4 });
  });

  test("stores nothing when a later part is broken", async () => {
    const zip = await zipOf({ ...account, "export/conversations-002.json": '[\n{"mapping":' });
    await expect(load(zip)).rejects.toMatchObject(refusal(/conversations-002\.json, line 2: the JSON is broken/));
    expect(await turns()).toEqual([]);
  });

  test("refuses a zip that is cut short, damaged, over the limit or without chats", async () => {
    const zip = await zipOf({ "conversations.json": [user("Hello")] }, { compress: false });
    await expect(load(zip.subarray(0, 60))).rejects.toMatchObject(refusal(/cannot be read.*incomplete/));
    const damaged = Buffer.from(zip);
    damaged.write("J", zip.indexOf("Hello"));
    await expect(load(damaged)).rejects.toMatchObject(refusal(/the zip is damaged/));
    await expect(load(await zipOf({ "a.png": "x" }))).rejects.toMatchObject(refusal(/holds no chat.*a\.png/));

    const huge = await zipOf(Object.fromEntries([..."abcdef"].map((name) => [name, "x"])));
    const entry = Buffer.from("504b0102", "hex");
    for (let at = huge.indexOf(entry); at >= 0; at = huge.indexOf(entry, at + 1)) huge.writeUInt32LE(4e9, at + 24);
    await expect(load(huge)).rejects.toMatchObject(refusal(/over the limit of 20 GB/));
  });
});

describe("text", () => {
  const chat = "\uFEFF14/03/2024, 21:05 - Zoë: naïve\r\n日本語\r\n";

  test("reads UTF-8 with a byte-order mark and Windows line ends", async () => {
    await load(chat);
    expect(await said()).toEqual(["Zoë: naïve\n日本語"]);
  });

  test("refuses UTF-16, and says how to save the file", async () => {
    await expect(load(Buffer.from(chat, "utf16le"))).rejects.toMatchObject(refusal(/not UTF-8.*save it as UTF-8/));
  });

  test("refuses other bytes wherever in the file they are", async () => {
    const rows = "Ana,plain words\n".repeat(30_000);
    await expect(load(Buffer.from(`speaker,text\n${rows}Ana,café`, "latin1"))).rejects.toMatchObject(
      refusal(/not UTF-8/),
    );
    expect(await turns()).toEqual([]);
  });
});

describe("broken input", () => {
  test("a broken document names its line and stores none of the records before it", async () => {
    const good = Array.from({ length: 400 }, (_, index) => JSON.stringify(chatgptChat(`c${index}`, ["Hello"])));
    const path = write("chats.json", `[\n${good.join(",\n")},\n{"mapping": oops}\n]`);
    await expect(run(path)).rejects.toMatchObject(refusal(/chats\.json, line 402: the JSON is broken/));
    expect(await turns()).toEqual([]);
  });

  test("a broken line is skipped and reported, even the first", async () => {
    const report = await load(`{"role":"user","content":"cut\n\n${jsonLines(user("Kept"), 7, user("Also"))}`);
    expect(await said()).toEqual(["user: Kept", "user: Also"]);
    expect(report.skipped).toMatchObject([
      { reason: "broken JSON line", count: 1, line: 1 },
      { reason: "not a record of this format", count: 1, line: 4 },
    ]);
  });

  test("a message over 1 MB is skipped and reported", async () => {
    const report = await load(jsonLines(user("é".repeat(600_000)), user("Short")));
    expect(report).toMatchObject({ added: 1, skipped: [{ reason: "message over the limit of 1 MB", line: 1 }] });
  });

  test.each([
    ["", /the file is empty/],
    ["[]", /holds no conversations/],
    ['{"messages": [', /line 1: the JSON is broken/],
    ['{"name": "a package"}', /JSON, but of no known chat format/],
    ["Dear diary", /no known chat format/],
    ['[{"chat_messages": []}, null]', /record 2: not a record of this format, and no other message/],
  ])("%j is refused", async (content, message) => {
    await expect(load(content)).rejects.toMatchObject(refusal(message));
  });

  test("a missing file and an unknown option are refused by name", async () => {
    await expect(run(join(kit.folder, "gone.json"))).rejects.toMatchObject(
      refusal(/gone\.json: there is no such file/),
    );
    await expect(load("x", { timezone: "UTC" })).rejects.toMatchObject(refusal(/timezone is not a known option/));
  });
});
