import { tz } from "@date-fns/tz";
import { expect, test } from "@jest/globals";
import { format } from "date-fns";
import fc from "fast-check";
import { chatgptChat, importing, jsonLines } from "./importing.js";

const { load, said, times } = importing();
const SETTINGS = { seed: 20240309, numRuns: 60 };
let users = 0;

const sentence = fc
  .array(
    fc.constantFrom("ok", "é", "日本", "👩‍🔬", ",", ";", '"', ": ", " - ", "\t", "\n", "\\", "{", "]", " ", "12/3"),
    { maxLength: 8 },
  )
  .map((pieces) => `a${pieces.join("")}z`);
const speaker = fc.constantFrom("Ana", "Dr. B. Okafor", "李 🌸", "+44 7700 900123");
const minute = fc.integer({ min: 22_000_000, max: 31_000_000 }).map((count) => new Date(count * 60_000));
const dialogue = fc
  .array(fc.record({ speaker, text: sentence, at: minute }), { minLength: 1, maxLength: 6 })
  .map((messages) => messages.toSorted((a, b) => +a.at - +b.at));
const lineEnd = fc.constantFrom("\n", "\r\n", "\r");
const spelling = fc.constantFrom(
  ["M/d/yy, h:mm\u202Fa", "month-first"],
  ["dd/MM/yyyy, HH:mm:ss", "day-first"],
  ["d/M/yy h:mm aaaa", "day-first"],
  ["dd.MM.yy, HH:mm", undefined],
  ["yyyy-MM-dd HH.mm", undefined],
);
const spell = (at, pattern) => format(at, pattern, { in: tz("UTC") });

async function expectRoundTrip(file, messages, dateOrder) {
  const userId = `user-${++users}`;
  await load(file, { userId, dateOrder });
  expect(await said(userId)).toEqual(messages.map(({ speaker, text }) => `${speaker}: ${text}`));
  expect(await times(userId)).toEqual(messages.map(({ at }) => at.toISOString()));
  expect(await load(file, { userId, dateOrder })).toMatchObject({ added: 0, duplicates: messages.length });
}

test("a WhatsApp chat comes back as written, in any spelling", () =>
  fc.assert(
    fc.asyncProperty(dialogue, spelling, fc.boolean(), lineEnd, async (messages, [pattern, dateOrder], ios, end) => {
      const tidy = messages.map((message) => ({ ...message, text: message.text.replace(/[ \t]+$/gm, "") }));
      const header = (at) => (ios ? `[${spell(at, pattern)}] ` : `${spell(at, pattern)} - `);
      const file = tidy.map(({ at, speaker, text }) => `${header(at)}${speaker}: ${text}\n`).join("");
      await expectRoundTrip(file.replaceAll("\n", end), tidy, dateOrder);
    }),
    SETTINGS,
  ));

test("a table comes back as written, with any delimiter and order of columns", () => {
  const order = fc.shuffledSubarray([0, 1, 2], { minLength: 3 });
  return fc.assert(
    fc.asyncProperty(
      dialogue,
      spelling,
      fc.constantFrom(",", ";", "\t"),
      order,
      lineEnd,
      async (messages, [pattern, dateOrder], delimiter, columns, end) => {
        const rows = [
          ["Timestamp", "SENDER", "text"],
          ...messages.map(({ at, speaker, text }) => [spell(at, pattern), speaker, text]),
        ];
        const quoted = (cell) => (/[",;\t\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
        const file = rows.map((row) => columns.map((column) => quoted(row[column])).join(delimiter)).join("\n");
        await expectRoundTrip(file.replaceAll("\n", end), messages, dateOrder);
      },
    ),
    SETTINGS,
  );
});

test("JSON messages come back as written, however they are laid out", () => {
  const layout = fc.constantFrom(
    (list) => JSON.stringify(list),
    (list) => JSON.stringify({ messages: list }, null, "\t"),
    (list) => `[${list.map((message) => JSON.stringify(message)).join(",\n")}]`,
    (list) => JSON.stringify([list], null, 1),
    (list) => jsonLines(...list),
  );
  return fc.assert(
    fc.asyncProperty(dialogue, layout, lineEnd, async (messages, lay, end) => {
      const list = messages.map(({ speaker, text, at }) => ({
        role: "user",
        name: speaker,
        content: text,
        timestamp: at,
      }));
      await expectRoundTrip(lay(list).replaceAll("\n", end), messages, undefined);
    }),
    SETTINGS,
  );
});

async function expectReadOrRefused(file) {
  const outcome = await load(file, { userId: `user-${++users}` }).then(
    () => "read",
    (error) => error.code ?? error.stack,
  );
  expect(["read", "INVALID_INPUT"]).toContain(outcome);
}

const soundExports = [
  [chatgptChat("c", ["Hi", "There"])],
  [
    {
      uuid: "c",
      chat_messages: [
        { uuid: "a", sender: "human", text: "Hi", created_at: "2024-03-09T10:00:00Z" },
        { uuid: "b", parent_message_uuid: "a", sender: "assistant", content: [{ type: "text", text: "Ho" }] },
      ],
    },
  ],
  [{ type: "user", sessionId: "s", uuid: "u", timestamp: "2024-03-09T10:00:00Z", message: { content: "Hi" } }],
  [
    {
      id: "c",
      messages: [{ role: "user", name: "Ana", id: "m", content: [{ type: "text", text: "Hi" }], timestamp: 1 }],
    },
  ],
  [
    {
      id: 1,
      name: "Chat",
      messages: [{ id: 1, type: "message", date_unixtime: "1710000000", from: "A", from_id: "u", text: ["Hi"] }],
    },
  ],
  [
    { ts: "1710000000.1", text: "Hi <@U1>", user: "U1" },
    { ts: "1710000001.1", thread_ts: "1710000000.1", text: "Ho", user_profile: { name: "b" } },
  ],
];

test("a field of any type, anywhere in any JSON format, never crashes an import", () => {
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom("__proto__", "\0", 1e300, -1, { toString: 1, valueOf: 1 }),
  );
  return fc.assert(
    fc.asyncProperty(fc.constantFrom(...soundExports), fc.nat(40), odd, async (sound, target, value) => {
      let position = 0;
      await expectReadOrRefused(JSON.stringify(sound, (_, original) => (position++ === target ? value : original)));
    }),
    { ...SETTINGS, numRuns: 600 },
  );
});

test("a file that is cut or spliced anywhere is read or refused, never a crash", () => {
  const file = fc.constantFrom(
    ...soundExports.map((sound) => JSON.stringify(sound, null, 1)),
    '[14/03/2024, 21:05:09] Ana: hi\n3/4/24, 9:05 PM - Ben: "ho"\n',
    'date,time,from,text\n14 Mar 2024,21:05,Ana,"hi, there"\n1710450300,,Ben,ho\n',
  );
  return fc.assert(
    fc.asyncProperty(
      file,
      fc.nat(300),
      fc.nat(20),
      fc.string({ unit: "binary-ascii" }),
      async (text, at, cut, filler) => {
        const start = at % text.length;
        await expectReadOrRefused(text.slice(0, start) + filler + text.slice(start + cut));
      },
    ),
    { ...SETTINGS, numRuns: 300 },
  );
});
