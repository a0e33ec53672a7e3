import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@jest/globals";
import { evaluate } from "../../locomo/evaluate.js";
import { HOSTILE, hostileData, optionsWith } from "../locomo/evaluating.js";
import { launchChromium } from "./chromium.js";

test("the report draws the curve, filters the misses, shows markup as text and loads nothing", async () => {
  const options = optionsWith({ data: hostileData(), presets: ["bm25", "full"] });
  await evaluate(options);
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const [requests, complaints]: string[][] = [[], []];
    page.on("request", (request) => requests!.push(request.url()));
    page.on("console", (message) => complaints!.push(message.text()));
    page.on("pageerror", (error) => complaints!.push(error.message));
    await page.goto(pathToFileURL(join(options.out, "report.html")).href);

    expect(await page.locator(".curve circle").count()).toBe(5);
    await page.getByText("Any <i>orchard</i>?").click();
    expect(await page.locator(".line.missed").innerText()).toContain(`<b>Ottla</b>: Quinces ${HOSTILE}`);
    expect(await page.locator("img, #misses b, #misses i").count()).toBe(0);
    await page.getByLabel("Search").fill("greyhound");
    expect(await page.locator("#tally").innerText()).toBe("Showing 0 of 0");
    await page.getByLabel("Search").fill("ORCHARD");
    expect(await page.locator("#tally").innerText()).toBe("Showing 1 of 1");
    await page.getByLabel("Preset").selectOption("full");
    expect(await page.locator("#tally").innerText()).toBe("Showing 0 of 0");
    expect([requests!.length, complaints]).toEqual([1, []]);
  } finally {
    await browser.close();
  }
});
