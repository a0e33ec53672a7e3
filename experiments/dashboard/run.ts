import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { launchChromium } from "../../test/browser/chromium.js";
import { fill, openStore } from "./store.js";

const ENTRIES = 20_000;
const [store = join(tmpdir(), "eventmem-dashboard-benchmark.db"), runs = "3"] = process.argv.slice(2);
const token = randomUUID();

interface Case {
  name: string;
  link: string;
  /** Matches once the view proper is on screen. */
  view: string;
  /** What a person would do next. */
  use(page: Page): Promise<unknown>;
}

async function press(page: Page, target: string, keys: string[]): Promise<void> {
  await page.locator(target).first().focus();
  for (const key of keys) await page.keyboard.press(key);
}

const CASES: Case[] = [
  {
    name: "Ask",
    link: "/ask#q=Who+repaired+a+violin+in+Ghent",
    view: ".context pre",
    use: (page) => page.getByRole("radio", { name: "4,000" }).check(),
  },
  { name: "Timeline", link: "/timeline#", view: ".event", use: (page) => press(page, ".event-toggle", ["Enter"]) },
  ...["topic", "summary"].map((by) => ({
    name: `Tree by ${by}`,
    link: `/graph#by=${by}`,
    view: ".node",
    use: (page: Page) => press(page, ".node[aria-expanded=false]", ["ArrowRight", "Enter"]),
  })),
  {
    name: "Clusters",
    link: "/cluster#",
    view: ".plot-label",
    use: (page) => press(page, "[type=range]", ["End", "Home", "PageUp"]),
  },
  {
    name: "Ball",
    link: "/ball#",
    view: ".plot-label",
    use: async (page) => {
      await press(page, "canvas", ["ArrowLeft", "ArrowLeft", "ArrowUp", "+"]);
      await press(page, ".group", ["Enter"]);
    },
  },
  { name: "Health", link: "/health#", view: ".figures", use: (page) => page.getByLabel("All users").check() },
];

interface Timing {
  /** Until any of the user's own data is there, such as the latest facts beside a drawing that is on its way. */
  contentMs: number;
  viewMs: number;
  settledMs: number;
  longestTaskMs: number;
}

/** Runs in the page. Times count from the start of navigation, to the frame after the content is there. */
function probe(view: string): string {
  return `
    window.timing = { longestTaskMs: 0 };
    new PerformanceObserver((tasks) => {
      for (const { duration } of tasks.getEntries()) timing.longestTaskMs = Math.max(timing.longestTaskMs, duration);
    }).observe({ type: "longtask" });
    const mark = (name) => requestAnimationFrame(() => setTimeout(() => (timing[name] ??= performance.now())));
    new MutationObserver(() => {
      if (document.querySelector(".item-row, ${view}")) mark("contentMs");
      if (!document.querySelector("${view}")) return;
      mark("viewMs");
      if (!document.querySelector("[aria-busy=true]")) mark("settledMs");
    }).observe(document, { subtree: true, childList: true, attributes: true });`;
}

async function open(browser: Browser, url: string, { link, view, use }: Case): Promise<Timing> {
  const page = await browser.newPage({ viewport: { width: 1360, height: 850 }, locale: "en-GB" });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(probe(view));
  await page.goto(`${url}${link}&token=${token}`);
  await page.locator(view).first().waitFor();
  const settled = (): Promise<void> =>
    page.locator("[aria-busy=true], .loading").first().waitFor({ state: "detached" });
  await settled();
  await use(page);
  await settled();
  await page.waitForTimeout(300);
  const timing = await page.evaluate<Timing>("timing");
  await page.close();
  return timing;
}

/** The first page that a new server is asked for, and the same again with a new browser profile. */
async function coldAndWarm(browser: Browser, one: Case): Promise<[Timing, Timing]> {
  const server = fork(new URL("serve.ts", import.meta.url), [store, token]);
  try {
    const [url] = await once(server, "message");
    return [await open(browser, url, one), await open(browser, url, one)];
  } finally {
    server.kill();
  }
}

function median(values: number[]): number {
  return Math.round(values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN);
}

const memory = await openStore(store);
await fill(memory, ENTRIES);
const { turns, events, entries, summaries } = await memory.status();
await memory.close();
console.log({ turns, events, entries, summaries });

const browser = await launchChromium();
console.log("| Milliseconds | Cold: first content | Cold: view | Warm: view | Warm: settled | Longest task |");
for (const one of CASES) {
  const pairs = [];
  for (let run = 0; run < Number(runs); run++) pairs.push(await coldAndWarm(browser, one));
  const figures = [
    median(pairs.map(([cold]) => cold.contentMs)),
    median(pairs.map(([cold]) => cold.viewMs)),
    median(pairs.map(([, warm]) => warm.viewMs)),
    median(pairs.map(([, warm]) => warm.settledMs)),
    Math.max(...pairs.flat().map(({ longestTaskMs }) => longestTaskMs)) || "under 50",
  ];
  console.log(`| ${[one.name, ...figures].join(" | ")} |`);
}
console.log(`Chromium ${browser.version()}; load average ${loadavg()[0]?.toFixed(1)}`);
await browser.close();
