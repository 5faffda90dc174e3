// What a visitor downloads before their first answer, by the way in which they arrive.

import { kilobytesServed, total } from "../../tests/browser/support/download.js";
import { serve } from "../../tests/browser/support/server.js";
import { workbench } from "../../tests/browser/support/workbench.js";

const WAYS_IN = {
  "The first view": "",
  "An embed of directions": "?embed&example=pendulum",
  "An embed of formulas": "?embed&example=ellipse",
  "A lesson on formulas": "#lesson=ellipse",
};

async function kilobytes(browser, address, serviceWorkers) {
  const site = await serve("dist");
  const page = await browser.newPage({ serviceWorkers });
  await page.goto(site.url + address);
  await workbench(page).results.locator(".headline, math").first().waitFor();
  if (serviceWorkers === "allow") await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page.waitForLoadState("networkidle");
  await page.close();
  site.close();
  return total(kilobytesServed(site)).toFixed(0);
}

export default async function ({ browser, printTable }) {
  const rows = [];
  for (const [way, address] of Object.entries(WAYS_IN))
    rows.push([way, await kilobytes(browser, address, "block")]);
  rows.push(["The whole app, stored for use offline", await kilobytes(browser, "", "allow")]);
  printTable(["Visit", "Gzipped kB"], rows);
}
