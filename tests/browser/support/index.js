// What every browser test starts from.
//
// - `page.goto("./")` opens the built site, served from a nested folder.
// - `api` is a page with `window.slopewise`; the examples are at "data/NAME.csv".
// - A test fails if its page logs an error or makes a request beyond loopback, unless the test takes the
//   entry out of `problems`.

import { test as base, expect } from "@playwright/test";
import { openApi } from "./api.js";
import { serve } from "./server.js";

export { expect };

export const test = base.extend({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const site = await serve("dist");
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ site }, use) => use(site.url),
  problems: [
    async ({ page }, use) => {
      const problems = [];
      page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
      page.on("pageerror", (error) => problems.push(error.message));
      page.on("request", (request) => {
        const { protocol, hostname, href } = new URL(request.url());
        if (protocol.startsWith("http") && hostname !== "127.0.0.1") problems.push(`request to ${href}`);
      });
      await use(problems);
      expect(problems).toEqual([]);
    },
    { auto: true },
  ],
  api: async ({ page, site }, use) => use(await openApi(page, site.url)),
});
