// Runs the named benchmarks of benches/browser/, or all of them, against dist/.
//
// Each is a module whose default export takes `{ api, page, url, browser, printTable }`: `api` is a page
// with `window.slopewise`, and `page` is a new page from which to open the app at `url`.

import { chromium } from "@playwright/test";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { openApi } from "../../../tests/browser/support/api.js";
import { chromiumOptions } from "../../../tests/browser/support/browsers.js";
import { serve } from "../../../tests/browser/support/server.js";

function printTable(header, rows) {
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`\n${lines.join("\n")}\n`);
}

const all = readdirSync("benches/browser").flatMap((file) =>
  file.endsWith(".js") ? [file.slice(0, -3)] : [],
);
const names = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = names.find((name) => !all.includes(name));
if (unknown) throw new Error(`There is no benchmark named "${unknown}". Choose from ${all.join(", ")}.`);

const site = await serve("dist");
const browser = await chromium.launch(chromiumOptions());
console.log(`Chromium ${browser.version()}, ${cpus().length} cores of ${cpus()[0].model}`);
try {
  for (const name of names) {
    console.log(`\n## ${name}`);
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      serviceWorkers: "block",
    });
    const { default: benchmark } = await import(`../${name}.js`);
    const api = await openApi(await context.newPage(), site.url);
    await benchmark({ api, page: await context.newPage(), url: site.url, browser, printTable });
    await context.close();
  }
} finally {
  await browser.close();
  site.close();
}
