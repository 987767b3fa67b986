/** tests/console/test_console.py starts an instance, and runs these tests against it. */
import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  outputDir: "../build/console-tests",
  workers: 1,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: {
    baseURL: process.env.GOBBLE_URL,
    launchOptions: { executablePath: process.env.CHROMIUM },
    colorScheme: "light",
    timezoneId: "UTC",
    screenshot: "only-on-failure",
  },
});
