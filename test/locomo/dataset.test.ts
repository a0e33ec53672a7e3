import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { readDataset } from "../../locomo/data/dataset.js";
import { downloadDataset } from "../../locomo/data/download.js";
import { mockServer } from "../adapters/mock-server.js";
import { tempFolder } from "../support/memories.js";
import { edited, fileWith, TINY } from "./evaluating.js";

const text = readFileSync(TINY, "utf8");
const sha256 = createHash("sha256").update(text).digest("hex");

test("sessions come in the order of their numbers, dated, with photos as captions and no labels", async () => {
  const dataset = await readDataset(TINY);
  const { turns } = dataset.conversations[0]!;
  expect(turns.map(({ id }) => id)).toEqual(["D1:1", "D1:2", "D1:3", "D2:1", "D2:2", "D10:1", "D10:2"]);
  expect(turns[2]).toEqual({
    id: "D1:3",
    speaker: "Ottla",
    text: "Look what I painted. [photo: a red lighthouse on a rock]",
    at: "2024-03-09T16:05:00.000Z",
  });
  expect(turns[6]!.at).toBe("2024-11-02T00:05:00.000Z");
  expect(JSON.stringify(dataset)).not.toContain("never be ingested");
});

test("plain misspellings of evidence are mended, the rest is dropped, and both are counted", async () => {
  const { conversations, repairs } = await readDataset(TINY);
  expect(conversations[0]!.questions.map(({ category, answer, evidence }) => [category, answer, evidence])).toEqual([
    ["multi-hop", "rowing, accordion", ["D1:2", "D10:1"]],
    ["temporal", "8 March 2024", ["D1:1"]],
    ["open-domain", "Likely yes; she eats honey", []],
    ["single-hop", "3", ["D2:1"]],
    ["single-hop", "quinces", ["D10:2"]],
    ["adversarial", "", ["D1:1"]],
  ]);
  expect(repairs).toEqual({ mended: 2, dropped: 2 });
});

test("a limit on questions spreads them over the conversation", async () => {
  const { conversations } = await readDataset(TINY, { conversations: 1, questions: 3 });
  expect(conversations.flatMap(({ questions }) => questions.map(({ id }) => id))).toEqual([
    "harbour/2",
    "harbour/4",
    "harbour/6",
  ]);
});

test("a byte-order mark, Windows line ends and other spellings of a time change nothing", async () => {
  const resaved = `\uFEFF${text}`.replaceAll("\n", "\r\n").replace("4:05 pm on 9 March,", "04:05 PM on 09 Mar");
  expect((await readDataset(fileWith(resaved))).conversations).toEqual((await readDataset(TINY)).conversations);
});

test.each<[string, () => string]>([
  ["no such file", () => "test/locomo/missing.json"],
  ["not valid JSON", () => fileWith(text.slice(0, 400))],
  ["its top level", () => fileWith("{}")],
  ["[0].qa[1].category", () => edited(([sample]) => (sample.qa[1].category = 6))],
  ["[0].qa[0].answer", () => edited(([sample]) => delete sample.qa[0].answer)],
  ["session_2_date_time", () => edited(([sample]) => (sample.conversation.session_2_date_time = "soon"))],
  ["session_1[1].speaker", () => edited(([sample]) => delete sample.conversation.session_1[1].speaker)],
  ["share a dia_id", () => edited(([sample]) => (sample.conversation.session_1[1].dia_id = "D1:1"))],
  ["sample_id is repeated", () => edited((samples) => (samples[1].sample_id = "harbour"))],
  ["no question", () => edited((samples) => samples.map((sample) => (sample.qa = [])))],
])("a bad file is refused with the cause: %s", async (cause, path) => {
  await expect(readDataset(path())).rejects.toMatchObject({
    code: "INVALID_INPUT",
    message: expect.stringContaining(cause),
  });
});

test("the set is downloaded once, and again if the copy is damaged", async () => {
  const { baseURL, calls } = await mockServer(() => ({ body: text }));
  const [folder, release] = [tempFolder(), { url: baseURL, sha256 }];
  const path = await downloadDataset(folder, release);
  await downloadDataset(folder, release);
  expect(calls).toHaveLength(1);
  writeFileSync(path, "[]");
  expect((await readDataset(await downloadDataset(folder, release))).sha256).toBe(sha256);
});

test.each([
  [{ body: `${text} ` }, /SHA-256.*--data/],
  [{ status: 404, body: "" }, /status 404.*--data/],
])("a download that goes wrong is refused, and nothing is kept: %#", async (answer, cause) => {
  const { baseURL } = await mockServer(() => answer);
  const folder = tempFolder();
  await expect(downloadDataset(folder, { url: baseURL, sha256 })).rejects.toThrow(cause);
  expect(readdirSync(folder)).toEqual([]);
});
