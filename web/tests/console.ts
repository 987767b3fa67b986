/** What the tests share. The events are those of tests/console/console_sample.py. */
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export const KEY = process.env.GOBBLE_KEY ?? "";

/**
 * Every test fails on an error in the browser's console, or on a request to another origin. The
 * browser logs each refused request there, so a test lists the statuses or faults that it provokes.
 */
export const test = base.extend<{ refusals: string[] }>({
  refusals: [
    async ({ page, baseURL }, use) => {
      const refusals: string[] = [];
      const problems: string[] = [];
      page.on("pageerror", (error) => problems.push(String(error)));
      page.on("console", (message) => {
        if (["error", "warning"].includes(message.type())) problems.push(message.text());
      });
      page.on("request", (request) => {
        if (new URL(request.url()).origin !== baseURL) problems.push(request.url());
      });

      await use(refusals);
      const isProvoked = (problem: string) =>
        problem.startsWith("Failed to load resource") &&
        refusals.some((one) => problem.includes(one));
      expect(problems.filter((problem) => !isProvoked(problem))).toEqual([]);
    },
    { auto: true },
  ],
});

/** Opens a page as one who has signed in before. */
export async function open(page: Page, address: string, key = KEY) {
  await page.addInitScript((value) => localStorage.setItem("gobble.key", value), key);
  await page.goto(`/#/${address}`);
}

export async function post(page: Page, path: string, data: unknown) {
  const reply = await page.request.post(path, {
    data,
    headers: { Authorization: `Bearer ${KEY}` },
  });
  expect(reply.status(), await reply.text()).toBe(200);
  return reply.text();
}

export async function value(page: Page, query: string) {
  return Object.values(JSON.parse(await post(page, "/v1/sql", { query })))[0];
}

export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true });

export const events = (page: Page) =>
  page.getByRole("listbox", { name: "Events" }).getByRole("option");
export const eventPanel = (page: Page) => page.getByRole("complementary", { name: "Event" });
