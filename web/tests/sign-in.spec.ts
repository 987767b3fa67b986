import { expect } from "@playwright/test";

import { button, events, KEY, open, test } from "./console";

test("a wrong key is refused, the right one lasts, and signing out forgets it", async ({
  page,
  refusals,
}) => {
  refusals.push("401");
  await page.goto("/#/explore?dataset=shop");
  await page.getByLabel("API key").fill("gbk_wrong");
  await button(page, "Sign in").click();
  await expect(page.getByRole("alert")).toContainText("key");

  await page.getByLabel("API key").fill(KEY);
  await page.keyboard.press("Enter");
  await expect(events(page).first()).toContainText("request 599");

  await button(page, "Dark theme").click();
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");

  await button(page, "Sign out").click();
  await expect(page.getByLabel("API key")).toBeVisible();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(KEY);
});

test("the program's link signs in, and leaves no key in the address", async ({ page }) => {
  await page.goto(process.env.GOBBLE_LINK ?? "");
  await expect(events(page).first()).toContainText("card was declined");
  expect(page.url()).toMatch(/#\/explore\?dataset=logs$/);
});

test("a key that reads one dataset searches that alone", async ({ page }) => {
  await open(page, "explore?q=level:error", process.env.GOBBLE_READ_KEY);
  await expect(events(page).first()).toContainText("request 590");
  await expect(page.getByLabel("Dataset").getByRole("option")).toHaveText(["shop"]);

  await page.getByRole("link", { name: "Datasets" }).click();
  await expect(page.getByText("This key only reads events")).toBeVisible();
});

test("a newcomer is told how to send events, and sees the first ones", async ({ page }) => {
  const key = process.env.GOBBLE_EMPTY_KEY;
  await open(page, "explore", key);
  await expect(page.getByText("gobble ingest app")).toBeVisible();

  const headers = { Authorization: `Bearer ${key}` };
  await page.request.post("/v1/datasets/app/events", { data: { message: "hello" }, headers });
  await expect(events(page)).toContainText(["hello"]);
});
