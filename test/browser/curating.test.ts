import { describe, expect, test } from "@jest/globals";
import { FakeLlm } from "../../src/testing/index.js";
import { open, textsOf } from "../support/memories.js";
import { button, isInView, SIZES, show, userId } from "./dashboard.js";

describe.each(SIZES)("on a %s", (size) => {
  test("a merge that is in no scene is offered, and undone on the card that applied it", async () => {
    const memory = await open();
    for (const at of ["2024-03-01", "2024-03-09"]) await memory.add({ content: "I love green tea.", at }, { userId });
    await memory.flush();
    const page = await show(memory, "/ball", { size });
    await button(page, "All proposals 1 to review").click();
    await button(page, "Apply").click();
    await button(page, "Undo").waitFor();
    expect([await isInView(button(page, "Undo")), (await textsOf(memory, "fact")).length]).toEqual([true, 1]);
    await button(page, "Undo").click();
    // It is enabled once the page has loaded, which must not see the change below.
    await button(page, "Apply").click({ trial: true });
    expect(await textsOf(memory, "fact")).toHaveLength(2);

    await memory.curate({ userId, apply: true });
    await button(page, "Apply").click();
    await page.getByText("This had changed in the meantime, so nothing was done.").waitFor();
    await button(page, "Undo").waitFor();
  });

  test("a paid review outlasts Back, and an undo names the later proposals that it takes along", async () => {
    const retire = (entry: number) => ({ action: "retire", entries: [entry] });
    const replies = [[{ action: "merge", entries: [1, 2], text: "Animals abound." }, retire(3)], [retire(2)]];
    const llm = new FakeLlm(() => JSON.stringify({ proposals: replies.shift() }));
    const memory = await open({ llm });
    const notes = ["Ana has a cat.", "Dogs bark.", "The bus is late.", "Rain fell."];
    for (const [at, text] of notes.entries()) await memory.remember(text, { userId, at: `2024-03-0${at + 1}` });
    const page = await show(memory, "/ball#scene=all", { size });
    const card = (text: string) => page.locator(".proposal", { hasText: text });
    const apply = async (text: string) => {
      await button(card(text), "Apply").click();
      await button(card(text), "Undo").waitFor();
    };
    await page.getByRole("link", { name: "Health" }).click();
    await page.getByRole("link", { name: "Ball" }).click();
    await button(page, "Ask the curator").click();
    await page.goBack();
    await page.getByRole("heading", { name: "Health" }).waitFor();
    await page.goForward();
    await apply("Animals abound.");
    await apply("The bus is late.");
    expect(llm.calls).toHaveLength(1);
    await button(page, "Ask again").click();
    await apply("Rain fell.");

    await button(card("Animals abound."), "Undo").click();
    expect(await page.getByRole("dialog").getByRole("listitem").allTextContents()).toEqual(["retire Rain fell."]);
    await button(page, "Undo all 2").click();
    await button(card("Animals abound."), "Apply").waitFor();
    expect(await page.locator(".proposal", { hasText: "applied" }).allTextContents()).toEqual([
      expect.stringContaining("The bus is late."),
    ]);
    expect(await textsOf(memory, "fact")).toEqual(notes.toSpliced(2, 1));
  });
});
