import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test as base } from "./index.js";
import { serve } from "./server.js";

/** Adds `scratch`, a folder outside the checkout, and `host`, which starts servers. Both end with the test. */
export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  scratch: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), "slopewise-"));
    await use(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  },
  // eslint-disable-next-line no-empty-pattern -- As above.
  host: async ({}, use) => {
    const sites = [];
    await use(async (root, options) => sites[sites.push(await serve(root, options)) - 1]);
    sites.forEach((site) => site.close());
  },
});

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}
