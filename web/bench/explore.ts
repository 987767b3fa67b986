/** For benchmarks/console.py: times Explore in Chromium, and prints the figures as JSON. */
import { chromium, type Browser, type Page } from "@playwright/test";

const { CHROMIUM, GOBBLE_URL, GOBBLE_KEY = "" } = process.env;
const [rows, repeats, ...views] = process.argv.slice(2);

interface FirstScreen {
  view: string;
  milliseconds: number;
  requests: unknown[];
}

/** In a new profile, so that nothing of the page is cached. */
async function newPage(browser: Browser): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(600_000);
  await page.addInitScript((key) => localStorage.setItem("gobble.key", key), GOBBLE_KEY);
  await page.waitForTimeout(1000); // for the browser to finish opening its window
  return page;
}

/** From the start of navigation until the events, the histogram and the top values are drawn. */
async function firstScreen(browser: Browser, view: string): Promise<FirstScreen> {
  const page = await newPage(browser);
  const requests: unknown[] = [];
  page.on("request", (request) => request.postData() && requests.push(request.postDataJSON()));

  await page.goto(`${GOBBLE_URL}/#/explore?${view}`, { waitUntil: "commit" });
  const drawnAt = await page.waitForFunction(
    () =>
      [".event-list .event-line", ".histogram canvas", ".field-list ul ul"].every((part) =>
        document.querySelector(part),
      ) &&
      !document.querySelector(".loading") &&
      performance.now(),
  );
  const milliseconds = Number(await drawnAt.jsonValue());
  await page.close();
  return { view, milliseconds, requests };
}

/** How long each of many jumps about the list, and openings of an event, takes to be drawn. */
async function reactions(browser: Browser): Promise<number[]> {
  const page = await newPage(browser);
  await page.goto(`${GOBBLE_URL}/#/explore?dataset=logs&range=all`);
  await page.waitForFunction((wanted) => {
    document.querySelector(".event-list")?.scrollTo(0, 1e9);
    return document.querySelector(`[aria-setsize="${wanted}"]`);
  }, rows);

  return page.evaluate(async () => {
    const list = document.querySelector(".event-list") as HTMLElement;
    const frame = (): Promise<number> => new Promise(requestAnimationFrame);
    const times = [];
    for (let step = 0; step < 200; step++) {
      const start = performance.now();
      if (step % 5 === 4) list.querySelector<HTMLElement>(".event-line")?.click();
      else list.scrollTo(0, ((step * 0.618) % 1) * list.scrollHeight);
      await frame();
      await frame();
      times.push(performance.now() - start);
    }
    return times;
  });
}

const browser = await chromium.launch({ executablePath: CHROMIUM });
const screens = [];
// The views take turns, so that none bears the browser's start or the machine's drift alone.
for (let run = 0; run < Number(repeats); run++) {
  for (const view of views) screens.push(await firstScreen(browser, view));
}
console.log(JSON.stringify({ screens, reactions: await reactions(browser) }));
await browser.close();
