// Mixes jobs, stops and reloads in the page, and shows whether memory stays flat and the work is kept.
// SLOPEWISE_SOAK_MINUTES sets how long; the default is 2.

import { expect } from "@playwright/test";
import { openFile, rising } from "../../tests/browser/support/tables.js";
import { workbench } from "../../tests/browser/support/workbench.js";
import { megabytes } from "./support/memory.js";

const EXAMPLES = ["concrete", "moons", "saddle", "haberman", "penguins", "iris", "waves", "gravity"];
const REPORTS = 6;

export default async function ({ page, url, browser, printTable }) {
  const minutes = Number(process.env.SLOPEWISE_SOAK_MINUTES ?? 2);
  const app = workbench(page);
  const [rows, errors, start] = [[], [], Date.now()];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(url);
  for (let round = 1, reloads = 0; rows.length < REPORTS; round++) {
    await page.getByLabel("Example").selectOption(EXAMPLES[round % EXAMPLES.length]);
    await page.waitForTimeout(100 * (round % 7));
    await app
      .button("Stop")
      .click({ timeout: 200 })
      .catch(() => {});
    // Reloads are rare, since each would hide a leak.
    if (round % 50 === 25) {
      await openFile(page, `round ${round}.csv`, rising("dose", `effect${round}`));
      await app.done();
      await page.waitForTimeout(1000);
      await page.reload();
      await expect(app.results).toContainText(`effect${round}`);
      reloads++;
    }
    const elapsed = (Date.now() - start) / 60_000;
    if (elapsed > ((rows.length + 1) * minutes) / REPORTS) {
      rows.push([elapsed.toFixed(1), round, reloads, errors.length, (await megabytes(browser)).toFixed(0)]);
    }
  }
  printTable(["Minutes", "Jobs", "Reloads with the work kept", "Errors", "MB"], rows);
}
