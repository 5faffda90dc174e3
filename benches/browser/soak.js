// Mixes jobs, stops and reloads in the page, and shows whether memory stays flat and the work is kept.
// SLOPEWISE_SOAK_MINUTES sets how long; the default is 2.
//
// A reload would hide a leak, so one tab is never reloaded and is the one measured. A second does the reloads.

import { expect } from "@playwright/test";
import { openFile, rising } from "../../tests/browser/support/tables.js";
import { workbench } from "../../tests/browser/support/workbench.js";
import { megabytes } from "./support/memory.js";
import { withUnloggedBrowser } from "./support/unlogged.js";

const EXAMPLES = ["concrete", "moons", "saddle", "haberman", "penguins", "iris", "waves", "gravity", "robot"];
const REPORTS = 6;
const JOBS_A_RELOAD = 20;
const PAUSE_MS = 1500;

/** Starts a job, stops it early or lets it end, and looks at one of its views. */
async function work(page, round) {
  const app = workbench(page);
  if (round % 5 === 0) await openFile(page, `job ${round}.csv`, rising("dose", `yield${round}`));
  else await page.getByLabel("Example").selectOption(EXAMPLES[round % EXAMPLES.length]);
  await page.waitForTimeout(100 * (round % 7));
  // The job may have ended already.
  await app
    .button("Stop")
    .click({ timeout: 200 })
    .catch(() => {});
  await app.plot.getByRole("group", { name: "View" }).evaluateAll((groups, round) => {
    const views = groups.flatMap((group) => [...group.querySelectorAll("input")]);
    views[round % views.length]?.click();
  }, round);
  await page.waitForTimeout(PAUSE_MS);
}

async function reloadWithWork(page, url, round) {
  const app = workbench(page);
  await page.goto(url);
  await openFile(page, `round ${round}.csv`, rising("dose", `effect${round}`));
  await expect(app.results).toContainText(`effect${round}`, { timeout: 60_000 });
  await page.waitForTimeout(PAUSE_MS);
  await page.reload();
  await expect(app.results).toContainText(`effect${round}`, { timeout: 60_000 });
  await page.goto("about:blank");
}

async function measure(page, browser) {
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  const { nodes, jsEventListeners } = await session.send("Memory.getDOMCounters");
  await session.detach();
  return [(await megabytes(browser)).toFixed(0), (usedSize / 1e6).toFixed(1), nodes, jsEventListeners];
}

async function soak(browser, url, printTable) {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    serviceWorkers: "block",
  });
  const minutes = Number(process.env.SLOPEWISE_SOAK_MINUTES ?? 2);
  const [rows, errors, start] = [[], [], Date.now()];
  const [page, reloaded] = [await context.newPage(), await context.newPage()];
  for (const tab of [page, reloaded]) tab.on("pageerror", (error) => errors.push(error.message));
  await page.goto(url);
  for (let round = 1, reloads = 0; rows.length < REPORTS; round++) {
    await work(page, round);
    if (round % JOBS_A_RELOAD === 0) {
      await reloadWithWork(reloaded, url, round);
      reloads++;
    }
    const elapsed = (Date.now() - start) / 60_000;
    if (elapsed > ((rows.length + 1) * minutes) / REPORTS) {
      // Each reading is of the same view.
      await page.getByLabel("Example").selectOption("pendulum");
      await expect(workbench(page).results).toContainText("period rises", { timeout: 60_000 });
      rows.push([elapsed.toFixed(1), round, reloads, errors.length, ...(await measure(page, browser))]);
    }
  }
  const memory = ["Resident MB", "JavaScript MB", "DOM nodes", "Listeners"];
  printTable(["Minutes", "Jobs", "Reloads with the work kept", "Errors", ...memory], rows);
  for (const error of new Set(errors)) console.log(error);
}

export default function ({ url, printTable }) {
  return withUnloggedBrowser((browser) => soak(browser, url, printTable));
}
