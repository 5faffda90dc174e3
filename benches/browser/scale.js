// How time and memory grow with the table, and how soon Stop acts.

import { openApi } from "../../tests/browser/support/api.js";
import { makeMixedFile } from "./support/files.js";
import { megabytes, withPeak } from "./support/memory.js";

const SIZES = [
  [100, 1],
  [1000, 100],
  [10_000, 10],
  [100_000, 10],
  [1_000_000, 10],
];

/** Runs in the browser. Gives each step's seconds. */
async function wholeTask() {
  const { readTable, findDirections, findFormulas, findSensitivity, findWayOut } = window.slopewise;
  const seconds = [];
  const timed = async (act) => {
    const start = performance.now();
    const value = await act();
    seconds.push((performance.now() - start) / 1000);
    return value;
  };
  const table = (window.table = await timed(() => readTable(window.file)));
  await timed(() => findDirections(table, { target: "y" }));
  const { front, suggested } = await timed(() => findFormulas(table, { target: "y", seconds: 3 }));
  const { text } = front[suggested];
  await timed(() =>
    Promise.all([findSensitivity(text, table), findWayOut(text, table, { row: 0, target: "y" })]),
  );
  return seconds;
}

/** Runs in the browser. The promise rejects at once, so this times how soon the worker takes a new task. */
async function millisecondsToStop([job, after]) {
  const stop = new AbortController();
  const options = { target: "y", signal: stop.signal };
  const running = window.slopewise[job](job === "readTable" ? window.file : window.table, options).catch(
    () => {},
  );
  await new Promise((resolve) => setTimeout(resolve, after));
  const start = performance.now();
  stop.abort();
  await running;
  await window.slopewise.differentiate("x", "x");
  return performance.now() - start;
}

export default async function ({ url, browser, printTable }) {
  const [growth, stopping] = [[], []];
  for (const size of SIZES) {
    const api = await openApi(await browser.newPage(), url);
    await api.evaluate(() => window.slopewise.differentiate("x", "x"));
    const idle = await megabytes(browser);
    await api.evaluate(makeMixedFile, size);
    const [seconds, peak] = await withPeak(browser, () => api.evaluate(wholeTask));
    const label = size.map((count) => count.toLocaleString("en")).join(" × ");
    growth.push([
      label,
      ...seconds.map((value) => value.toFixed(2)),
      peak.toFixed(0),
      (peak - idle).toFixed(0),
    ]);

    for (const job of size[0] === 1_000_000 ? ["readTable", "findDirections", "findFormulas"] : []) {
      const waits = [];
      for (const after of [150, 400, 900, 1600, 2800])
        waits.push(await api.evaluate(millisecondsToStop, [job, after]));
      stopping.push([job, label, Math.max(...waits).toFixed(0)]);
    }
    await api.close();
  }
  printTable(
    [
      "Rows × inputs",
      "Read (s)",
      "Directions (s)",
      "A 3 s search (s)",
      "Reasoning (s)",
      "Peak MB",
      "Above idle",
    ],
    growth,
  );
  printTable(["Stopping", "Table", "Worker free after, worst of 5 (ms)"], stopping);
}
