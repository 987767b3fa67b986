import { readFile } from "node:fs/promises";

import { expect, type Page } from "@playwright/test";

import { button, open, test, value } from "./console";

const editor = (page: Page) => page.getByRole("textbox", { name: "SQL" });

async function write(page: Page, sql: string) {
  await editor(page).press("Control+a");
  await page.keyboard.insertText(sql);
  await expect(editor(page)).toHaveText(sql);
}

async function run(page: Page, sql: string) {
  await write(page, sql);
  await editor(page).press("Control+Enter");
}

test("completing, running, the funnel and the charts", async ({ page }) => {
  await open(page, "sql");
  await write(page, "SELECT count(*) FROM shop WHERE ");
  await expect(async () => {
    await editor(page).press("Control+Space");
    await expect(page.getByRole("option", { name: "service", exact: true })).toBeVisible({
      timeout: 500,
    });
  }).toPass();

  await run(
    page,
    "SELECT level, count(*) FROM shop WHERE event_time >= '2026-01-05 09:00Z' GROUP BY 1 ORDER BY 1",
  );
  await expect(page.getByRole("cell")).toHaveText(["error", "6", "info", "54"]);
  const funnel = page.getByRole("complementary", { name: "Pruning" }).getByRole("listitem");
  await expect(funnel).toContainText([
    /All segments3 of 3/,
    /Left by time1 of 3/,
    /Bytes read.*KiB/,
  ]);

  await button(page, "Chart").click();
  await expect(page.getByLabel("Chart of count").getByRole("listitem")).toHaveText([
    "error6",
    "info54",
  ]);
  await run(
    page,
    "SELECT date_trunc('hour', event_time), service, count(*) FROM shop GROUP BY 1, 2 ORDER BY 2",
  );
  await expect(page.getByLabel("Chart over time")).toHaveText(/api\s*db\s*web/);
});

test("a download keeps every digit and column, and holds no formula", async ({ page }) => {
  await open(page, "sql");
  await run(
    page,
    `SELECT 12345678901234567890 AS a, -1.50 AS a, '=1+1' AS "2", 'x,"y"' AS "1", NULL AS n`,
  );
  const downloaded = page.waitForEvent("download");
  await button(page, "Download CSV").click();
  expect(await readFile(await (await downloaded).path(), "utf8")).toBe(
    `a,a,2,1,n\n12345678901234567890,-1.50,'=1+1,"x,""y""",\n`,
  );
});

test("Cancel ends the query on the server", async ({ page }) => {
  const sleepers = () =>
    value(page, "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND objid = 4242");
  await open(page, "sql");
  await run(page, "SELECT pg_advisory_lock(4242), pg_sleep(600)");
  await expect.poll(sleepers).toBe(1);
  await button(page, "Cancel").click();
  await expect(page.getByText("Canceled after")).toBeVisible();
  await expect.poll(sleepers).toBe(0);
});

test("an endless result is cut short, and an error says its cause", async ({ page, refusals }) => {
  refusals.push("400");
  await open(page, "sql");
  await run(page, "SELECT generate_series(1, 1000000000)");
  await expect(page.getByText("Stopped at 100,000 rows")).toBeVisible();
  await run(page, "SELECT levl FROM shop");
  await expect(page.getByRole("alert")).toContainText("shop.level");

  // This one fails only after the first rows have been sent.
  await run(page, "SELECT 1 / (20000 - n) FROM generate_series(1, 20000) AS n");
  await expect(page.getByRole("alert")).toContainText("Division by zero");
});

test("a link fills the editor, and only Run runs it, once", async ({ page }) => {
  const count = () => value(page, "SELECT count(*) FROM notes");
  await open(
    page,
    `sql?query=${encodeURIComponent("INSERT INTO notes (raw) SELECT raw FROM notes")}`,
  );
  await expect(page.getByText("Each dataset is a PostgreSQL table")).toBeVisible();
  await button(page, "Run").click();
  await expect(page.getByText("No rows")).toBeVisible();
  expect(await count()).toBe(2);
});
