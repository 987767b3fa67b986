import { expect, type Page } from "@playwright/test";

import { button, eventPanel, events, open, post, test, value } from "./console";

const total = (page: Page) => page.locator(".histogram strong");
const searchBox = (page: Page) => page.getByRole("combobox", { name: "Search" });

test("searching, narrowing by a top value, and coming back by the address", async ({ page }) => {
  await open(page, "explore?dataset=shop");
  await expect(total(page)).toHaveText("600 events");

  await page.keyboard.press("/");
  await page.keyboard.type('"timed out" stat');
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.keyboard.type(">=500\n");
  await expect(total(page)).toHaveText("60 events");
  await expect(page.getByLabel("The search as SQL")).toContainText(
    /message ILIKE '%timed out%' OR message IS NULL .* AND status >= 500/,
  );

  await expect(page.getByLabel("Top values of service").locator("small")).toHaveText([
    "20",
    "20",
    "20",
  ]);
  await button(page, "Without service=db").click();
  await button(page, "Column for status").click();
  await page.reload();
  await expect(searchBox(page)).toHaveValue('"timed out" status:>=500 -service=db');
  await expect(total(page)).toHaveText("40 events");
  await expect(events(page).first().locator(".column")).toHaveText("504");

  await page.goBack();
  await page.goBack();
  await expect(total(page)).toHaveText("60 events");
});

test("zooming by a drag and by the time picker", async ({ page }) => {
  await open(page, "explore?dataset=shop");
  const chart = page.locator(".u-over");
  await expect(total(page)).toHaveText("600 events");
  const width = await chart.evaluate((element) => element.clientWidth);
  await chart.hover({ position: { x: width * 0.25, y: 40 } });
  await page.mouse.down();
  await chart.hover({ position: { x: width * 0.5, y: 40 } });
  await page.mouse.up();
  await expect(total(page)).toHaveText(/^1(49|50|51) events$/);
  await expect(events(page).first()).toContainText(/request (299|300) /);

  await page.getByTitle("Time range").click();
  await page.getByLabel("From", { exact: true }).fill("2026-01-05T01:00");
  await page.getByLabel("To", { exact: true }).fill("2026-01-05T01:10");
  await button(page, "Set range").click();
  await expect(total(page)).toHaveText("10 events");

  await searchBox(page).fill('"request 7 "');
  await page.keyboard.press("Enter");
  await button(page, "Search all time").click();
  await expect(events(page)).toContainText(["request 7 served"]);
});

test("opening an event by keyboard, and seeing its neighbours", async ({ page }) => {
  await open(page, "explore?dataset=shop&q=level:error");
  await page.getByRole("listbox", { name: "Events" }).press("Enter");
  await expect(eventPanel(page)).toContainText("request 590 timed out");
  await page.keyboard.press("ArrowDown");
  await expect(eventPanel(page)).toContainText("request 580 timed out");

  await page.reload();
  await button(page, "Neighbours").click();
  const neighbours = eventPanel(page).locator(".message");
  await expect(neighbours).toContainText(["request 581", "request 580", "request 579"]);
  await page.getByLabel("Which neighbours").selectOption("service");
  await expect(neighbours.nth(5)).toContainText("request 583");

  await page.keyboard.press("Escape");
  await expect(eventPanel(page)).toBeHidden();
});

test("scrolling loads every event once, also where times are equal", async ({ page }) => {
  const tied = Array.from({ length: 350 }, (_, n) => ({
    time: "2026-01-05T00:00:00Z",
    message: `n${n};`,
  }));
  await post(page, "/v1/datasets/tied/events", tied);
  await open(page, "explore?dataset=tied");
  await expect(async () => {
    await page.getByRole("listbox", { name: "Events" }).evaluate((list) => list.scrollTo(0, 1e9));
    await expect(events(page).last()).toContainText("n0;", { timeout: 200 });
  }).toPass();
  await expect(events(page).last()).toHaveAttribute("aria-posinset", "350");
});

test("a mistyped field gets a suggestion", async ({ page, refusals }) => {
  refusals.push("400");
  await open(page, "explore?dataset=shop&q=servce:db");
  await expect(page.getByRole("alert")).toContainText('Did you mean "service"?');
});

test("live tail shows what arrives, despite a late commit and an outage", async ({
  page,
  refusals,
}) => {
  await open(page, "explore?dataset=live&q=-unwanted");
  const started = page.waitForResponse((reply) =>
    /arrivals/.test(reply.request().postData() ?? ""),
  );
  await button(page, "Live").click();
  await started;

  await post(page, "/v1/datasets/live/events", [{ message: "unwanted" }, { message: "prompt" }]);
  const messages = events(page).locator(".message");
  await expect(messages).toHaveText(["prompt", "already there"]);

  // The late event was written before this test began, with a lower id and a time long past.
  refusals.push("ERR_FAILED");
  await page.route("**/v1/sql*", (route) => route.abort());
  await expect(page.getByText("The gateway cannot be reached").first()).toBeVisible();
  await post(page, "/v1/datasets/signals/events", { message: "commit now" });
  await expect.poll(() => value(page, "SELECT count(*) FROM live")).toBe(4);
  await page.unroute("**/v1/sql*");
  await expect
    .poll(async () => (await messages.allTextContents()).sort())
    .toEqual(["already there", "late", "prompt"]);
});

test("markup in an event stays text, and its numbers keep their digits", async ({ page }) => {
  await open(page, "explore?dataset=hostile");
  await events(page).click();
  await expect(events(page)).toContainText("<script>window.ran = 1</script><img src=x onerror=");
  await expect(eventPanel(page)).toContainText("12345678901234567890");
  await expect(eventPanel(page)).toContainText("__proto__.ran");
  await expect(page.getByLabel("Top values of level")).toContainText("<b>bold</b>");
  await eventPanel(page)
    .getByRole("button", { name: /^Only "<img/ })
    .click();
  await expect(page.getByLabel("The search as SQL")).toContainText("= '=HYPERLINK(1)'");
  await expect(total(page)).toHaveText("1 event");

  const planted = page.locator("main :is(img, script)");
  await expect(planted).toHaveCount(0);
  await page.getByRole("link", { name: "Open in SQL" }).click();
  await button(page, "Run").click();
  await expect(page.getByRole("table")).toContainText("<img src=y onerror=");
  await expect(planted).toHaveCount(0);
  await page.getByRole("link", { name: "Datasets" }).click();
  await expect(page.getByRole("region", { name: "Fields" })).toContainText("<img src=y onerror=");
  await expect(planted).toHaveCount(0);
  expect(await page.evaluate(() => "ran" in window)).toBe(false);
});

test("from a log to the waterfall of its trace", async ({ page }) => {
  await open(page, "explore?dataset=logs");
  await events(page).click();
  await page.getByRole("link", { name: "View trace" }).click();

  const waterfall = page.getByRole("region", { name: "Waterfall" });
  await expect(waterfall).toContainText("400 ms · 5 spans · 1 log");
  await expect(waterfall.locator(".label")).toHaveText([
    "POST /checkout",
    "verify token",
    "load cart",
    "charge card",
    "INSERT payments",
    "card was declined",
  ]);
  const charge = button(waterfall, /charge card/);
  await expect(charge.locator(".track i")).toHaveAttribute("style", "left: 25%; width: 50%;");
  await charge.click();
  await expect(eventPanel(page)).toContainText("0000000000000003");

  await page.getByLabel("Trace id").fill("0123");
  await button(page, "Find").click();
  await expect(page.getByText("No such trace")).toBeVisible();
  await page.getByRole("link", { name: "Traces" }).click();
  await expect(page.getByRole("link", { name: "POST /checkout" })).toBeVisible();
});

test("no page is wider than a phone", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await open(page, "explore?dataset=shop");
  const landmarks = {
    Explore: "600 events",
    Traces: "POST /checkout",
    SQL: "NDJSON",
    Datasets: "Per event",
  };
  for (const [name, landmark] of Object.entries(landmarks)) {
    await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name }).click();
    await expect(page.getByText(landmark)).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(375);
  }
});
