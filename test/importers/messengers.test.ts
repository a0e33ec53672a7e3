import { describe, expect, test } from "@jest/globals";
import { fixture, importing, refusal, skipsOf } from "./importing.js";

const { load, run, said, times, turns } = importing();

describe("WhatsApp", () => {
  test("reads a German iPhone export, with its marks, captions and notices", async () => {
    const report = await run(fixture("whatsapp-ios-german.txt"), { timeZone: "Europe/Berlin" });
    expect(await said()).toEqual([
      "Jonas: Wer gießt morgen?\n\nIch bin weg.",
      "Mila: Die Tomaten",
      "+49 151 0000: Ich mache das",
    ]);
    expect((await times())[0]).toBe("2024-03-09T17:01:00.000Z");
    expect(skipsOf(report)).toEqual({ "service notice": 3, "media without a caption": 2 });
  });

  test("reads a Spanish Android export, with narrow spaces in its times", async () => {
    await run(fixture("whatsapp-android-spanish.txt"));
    expect(await said()).toEqual([
      "Dr. Paz 🌵: El plan: tren\n02/04/25 10:00 - salida",
      "Luz: El hotel",
      "Luz: vale",
      "Luz: vale",
    ]);
    expect((await times()).slice(0, 2)).toEqual(["2025-03-28T00:07:00.000Z", "2025-03-28T21:29:00.000Z"]);
  });

  test.each([
    "3/14/24, 9:05\u202FPM - ",
    "2024-03-14, 9:05 p.m. - ",
    "14/03/24 21.05 - ",
    "14.3.2024 klo 21.05 - ",
    "14-03-2024 21:05 - ",
    "14/03/2024 à 21:05 - ",
    "14.03.24, 9:05 abends - ",
    "14/03/2024 9:05 da noite - ",
    "2024/3/14 晚上9:05 - ",
    "2024. 3. 14. 오후 9:05 - ",
    "١٤\u200F/٣\u200F/٢٠٢٤، ٩:٠٥ م - ",
    "[2024/3/14 下午9:05:00] ",
    "[14.03.24, 9:05:00 PM] ",
    "3/14/24, 9:05:00 PM: ",
  ])("reads the header %j", async (header) => {
    await load(`${header}Ana: hi`);
    expect(await turns()).toMatchObject([{ speaker: "Ana", text: "hi", saidAt: "2024-03-14T21:05:00.000Z" }]);
  });

  test("keeps words that only resemble a notice", async () => {
    const texts = [
      "is this end-to-end encrypted?",
      "This message was deleted, I think",
      "<deep sigh>",
      "see a.pdf (page 2)",
    ];
    await load(texts.map((text) => `3/14/24, 21:05 - Ana "Red": ${text}`).join("\n"));
    expect(await said()).toEqual(texts.map((text) => `Ana "Red": ${text}`));
  });

  const chatOn = (...dates) => dates.map((date) => `${date}, 10:00 - Ana: hi`).join("\n");

  test.each([
    ["a later day above 12", ["01/02/24", "13/02/24"], "month-first", "2024-02-01"],
    ["a later second number above 12", ["01/02/24", "01/13/24"], "day-first", "2024-01-02"],
    ["dots", ["01.02.24"], undefined, "2024-02-01"],
    ["the setting", ["01/02/24"], "month-first", "2024-01-02"],
    ["time moving forward", ["05/02/24", "01/03/24"], undefined, "2024-02-05"],
    ["both readings being the same", ["02/02/24"], undefined, "2024-02-02"],
    ["the setting, for a short year in front", ["24/03/14"], "year-first", "2024-03-14"],
  ])("settles the order of day and month by %s", async (_, dates, dateOrder, first) => {
    await load(chatOn(...dates), { dateOrder });
    expect((await times())[0]).toBe(`${first}T10:00:00.000Z`);
  });

  test.each([
    [["01/02/24", "01/03/24"], /line 1: the date 1\/2\/24 may be day-first or month-first.*--date-order/],
    [["13/02/24", "02/14/24"], /line 1: the day comes first here.*line 2.*--date-order/],
    [["24/03/14", "24/03/15", "24/03/16"], /year-first.*--date-order/],
    [["24/03/14", "24/03/15"], /year-first.*--date-order/],
    [["24/01/30", "24/02/11", "24/03/02"], /year-first.*--date-order/],
  ])("stops and names the flag for %j", async (dates, message) => {
    await expect(load(chatOn(...dates))).rejects.toMatchObject(refusal(message));
    expect(await turns()).toEqual([]);
  });
});

describe("Telegram", () => {
  test("reads one chat, keeping namesakes apart and crediting forwarded words to their author", async () => {
    const report = await run(fixture("telegram-chat.json"));
    expect(await said()).toEqual([
      "Sam: Seeds are half price today",
      "Sam (user2): Which shop?",
      "Sam: The one by the bridge",
      "Bridge Seeds: I am closing for good in May",
      "user3: Pity",
    ]);
    const [first, reply, , forwarded, last] = await turns();
    expect(first).toMatchObject({
      saidAt: "2024-03-09T16:00:02.000Z",
      sources: [{ conversationId: "telegram:4711", turnId: "2" }],
    });
    expect(reply.metadata).toEqual({ source: "telegram", title: "Allotment", replyTo: "2" });
    expect(forwarded.metadata.forwardedBy).toBe("Sam");
    expect(last.saidAt).toBe("2024-03-10T08:00:00.000Z");
    expect(skipsOf(report)).toEqual({ "service notice": 1, "no text": 1 });
  });

  test.each([0, 1])("reads a whole account, with the chats that were left (indent %i)", async (indent) => {
    const chat = (id) => ({
      id,
      messages: [{ id: 1, type: "message", date_unixtime: "1710000000", from: "Sam", text: "Hi" }],
    });
    const account = {
      contacts: { list: [{ phone_number: "1" }] },
      chats: { list: [{ id: 0, messages: [] }, chat(1)] },
      left_chats: { list: [chat(2)] },
    };
    expect(await load(JSON.stringify(account, null, indent))).toMatchObject({
      conversations: 2,
      added: 2,
      skipped: [],
    });
  });
});

describe("Slack", () => {
  test("reads channels and direct messages in order, with names, markup and a thread that spans days", async () => {
    const report = await run(fixture("slack"));
    expect(await said()).toEqual([
      "Marit Holm: @idris.k who has the keys? <@U1> &lt; is not markup",
      "idris.k: @here tide table is in #quiet: this one (https://example.org/t?a=1&b=2)",
      "Harbour bot: Gate closes at six",
      "idris.k: Under the blue bucket",
      "A guest: Found them",
      "Marit Holm: Lunch?",
    ]);
    expect((await turns())[3]).toMatchObject({
      metadata: { replyTo: "1710000000.000100" },
      sources: [{ conversationId: "slack:C01", turnId: "1710150000.000100" }],
    });
    expect(report).toMatchObject({ formats: ["slack"], conversations: 2 });
    expect(skipsOf(report)).toEqual({ "service notice": 1, "repeated message id": 1 });
  });

  test("reads a lone day file, and says what it lacks", async () => {
    const report = await run(fixture("slack/D07/2024-03-12.json"));
    expect(await said()).toEqual(["U1: Lunch?"]);
    expect(report.warnings).toEqual([expect.stringContaining("users.json")]);
  });
});
