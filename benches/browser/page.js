// How soon the page answers, how long its thread is ever blocked, and what it costs when idle.

import { workbench } from "../../tests/browser/support/workbench.js";
import { longestTask, watchTasks } from "./support/blocking.js";
import { median } from "./support/statistics.js";

const OPENINGS = 5;
const IDLE_SECONDS = 3;
const EXAMPLES = ["The strength of concrete", "A saddle: x² − y²", "Two moons", "Three kinds of iris"];

function watchForAnswer() {
  new MutationObserver(() => {
    if (document.querySelector(".headline")) window.answeredAt ??= performance.now();
  }).observe(document, { subtree: true, childList: true });
}

export default async function ({ page, url, browser, printTable }) {
  const openings = [];
  for (let count = 0; count < OPENINGS; count++) {
    const visit = await browser.newPage({ serviceWorkers: "block" });
    await visit.addInitScript(watchForAnswer);
    await visit.goto(url);
    openings.push(await (await visit.waitForFunction(() => window.answeredAt)).jsonValue());
    await visit.close();
  }

  const app = workbench(page);
  await page.addInitScript(watchTasks);
  await page.goto(url);
  await app.done();
  for (const example of EXAMPLES) {
    await app.choose("Example", example);
    await app.done();
  }
  const longest = await longestTask(page);

  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const busySeconds = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  await page.waitForTimeout(2000);
  const before = await busySeconds();
  await page.waitForTimeout(1000 * IDLE_SECONDS);
  const idleShare = ((await busySeconds()) - before) / IDLE_SECONDS;

  printTable(
    ["Measure", "Result"],
    [
      [`First answer with an empty cache, median of ${OPENINGS}`, `${median(openings).toFixed(0)} ms`],
      ["Longest task on the page's thread, over five examples", `${longest} ms`],
      ["The page's thread when idle", `${(100 * idleShare).toFixed(2)}% busy`],
    ],
  );
}
