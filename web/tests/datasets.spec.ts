import { expect } from "@playwright/test";

import { button, open, test, value } from "./console";

test("a dataset's sizes, segments, fields and retention", async ({ page }) => {
  await open(page, "datasets?dataset=shop");
  await expect(page.locator(".figures .card")).toContainText(["Events600", "Segments3"]);
  await expect(page.getByRole("img", { name: /1 segment · 200 events/ })).toHaveCount(3);
  await page.getByLabel("Find a field").fill("serv");
  await expect(page.getByRole("region", { name: "Fields" }).locator("tbody tr")).toContainText([
    "dimension",
  ]);

  const retention = "SELECT policy ->> 'retention' FROM gobble.datasets WHERE dataset = 'shop'";
  await page.getByLabel("Keep events for").fill("90 years");
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Change").click();
  await expect(page.getByText("Events are kept for 90 years.")).toBeVisible();
  expect(await value(page, retention)).toBe("90 years");
});

test("asking for advice, applying it and rolling it back", async ({ page }) => {
  const policy = "SELECT policy FROM gobble.datasets WHERE dataset = 'orders'";
  const before = await value(page, policy);
  await open(page, "datasets?dataset=orders");
  await button(page, "Advise now").click();

  const action = page.getByRole("region", { name: "Advice" }).getByRole("listitem").first();
  await action.getByText("The queries that it is for").click();
  await expect(action.locator("code")).toContainText("date_trunc");
  await button(action, "Apply").click();
  await expect(page.getByText("applied", { exact: true })).toBeVisible();
  expect(await value(page, policy)).not.toEqual(before);

  await button(page, "Roll back").click();
  await expect(page.getByText("rolled back", { exact: true })).toBeVisible();
  expect(await value(page, policy)).toEqual(before);
});
