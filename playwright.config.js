import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./tests/browser/support/browsers.js";

export default defineConfig({
  testDir: "tests/browser",
  // One test at a time, since each already keeps several web workers busy.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  // Many tests watch a timed search, whose course depends on the machine's load. A second try is listed as flaky.
  retries: process.env.CI ? 1 : 0,
  forbidOnly: true,
  reporter: "list",
  use: { launchOptions: chromiumOptions(), viewport: { width: 1440, height: 900 }, serviceWorkers: "block" },
});
