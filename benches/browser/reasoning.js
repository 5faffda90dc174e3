// How long each reasoning and knowledge tool takes, through the API and in the page.

import { expect } from "@playwright/test";
import { workbench } from "../../tests/browser/support/workbench.js";
import { longestTask, watchTasks } from "./support/blocking.js";
import { grouped } from "./support/directions.js";
import { dropFile, makeMixedFile } from "./support/files.js";

const ROWS = [1000, 100_000, 1_000_000];
const INPUTS = 10;
const FORMULA = "x0*exp(x9/2) + sqrt(x5^2 + 0.01) + 0.1";
const FOLDS = ["What it implies", "The boundary as a rule", "The decision region", "The way out", "Export"];

/** Runs in the browser. Gives each call's name and milliseconds. */
async function timeCalls(formula) {
  const api = window.slopewise;
  const table = await api.readTable(window.file);
  const options = { target: "y" };
  const calls = {
    evaluate: [formula, table],
    simplify: [formula, table, options],
    exportFormula: [formula, table, "excel"],
    findSensitivity: [formula, table, options],
    solveBoundary: [formula, table, options],
    deriveStatements: [formula, table, options],
    findHazards: [formula, table, options],
    describeRegion: [formula, table, options],
    findWayOut: [formula, table, { ...options, row: 0 }],
    combineFormulas: [[formula, "x0 + 1", "x0*x9 + x5^2"], table, options],
    predict: [formula, table],
    checkSlopes: [formula, table, options],
    checkKnowledge: [table, { ...options, knowledge: { directions: { x0: "+" } } }],
    learnKnowledge: [table, options],
  };
  await api.differentiate(formula, "x0");
  const times = [];
  for (const [name, given] of Object.entries(calls)) {
    const start = performance.now();
    await api[name](...given);
    times.push([name, (performance.now() - start).toFixed(0)]);
  }
  return times;
}

/** Gives each step's name and milliseconds, to the nearest poll. */
async function timePage(page, url, rows) {
  const app = workbench(page);
  const times = [];
  const timed = async (name, act) => {
    const start = performance.now();
    await act();
    await page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'), null, { timeout: 0 });
    times.push([`The page: ${name}`, (performance.now() - start).toFixed(0)]);
  };
  await page.goto(url);
  await app.done();
  await page.evaluate(makeMixedFile, [rows, INPUTS]);
  await page.evaluate(watchTasks);
  await timed("from a file to its directions", async () => {
    await page.evaluate(dropFile);
    await app.results.getByText("How y changes").waitFor({ timeout: 0 });
  });
  await timed("the search's first formula", async () => {
    await page.getByRole("radio", { name: "Formulas" }).check();
    await app.formula.waitFor();
  });
  await app.done();
  await page.getByRole("tab", { name: "Reasoning" }).click();
  await timed("a typed formula", async () => {
    await page.getByRole("textbox", { name: "Formula", exact: true }).fill(FORMULA);
    await page.keyboard.press("Enter");
  });
  for (const fold of FOLDS) await timed(fold.toLowerCase(), () => app.unfold(fold));
  await expect(page.getByRole("alert")).toHaveCount(0);
  return [...times, ["The page's longest block", await longestTask(page)]];
}

export default async function ({ api, url, browser, printTable }) {
  const columns = [];
  for (const rows of ROWS) {
    await api.evaluate(makeMixedFile, [rows, INPUTS]);
    const calls = await api.evaluate(timeCalls, FORMULA);
    const page = await browser.newPage({ viewport: api.viewportSize(), serviceWorkers: "block" });
    columns.push([...calls, ...(await timePage(page, url, rows))]);
    await page.close();
  }
  printTable(
    ["Milliseconds", ...ROWS.map((rows) => `${grouped(rows)} rows`)],
    columns[0].map(([name], step) => [name, ...columns.map((times) => times[step][1])]),
  );
}
