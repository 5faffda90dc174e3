// The speed of the estimators through the JavaScript API.
//
// To compare with SciPy, set SLOPEWISE_SCIPY_TIMES to a CSV file of its times on the same machine, with the
// columns method, rows, inputs and ms.

import { readFileSync } from "node:fs";
import { METHOD_NAMES, grouped, timeDirections } from "./support/directions.js";

/** By method, the rows to time for each number of inputs. */
const TRIANGULATED = { 2: [1000, 10_000, 100_000], 4: [1000, 10_000], 6: [1000] };
const SIZES = {
  tube: { 2: [1000, 10_000, 100_000], 4: [1000, 10_000], 6: [10_000], 10: [1000, 10_000] },
  star: TRIANGULATED,
  triangle: TRIANGULATED,
};

const TARGETS = [
  { method: "triangle", rows: 1000, inputs: 10, workers: 1, rules: false, goal: 10_000 },
  { method: "auto", rows: 1000, inputs: 2, workers: 2, rules: true, goal: 100 },
  { method: "auto", rows: 100_000, inputs: 4, workers: 2, rules: true, goal: 10_000 },
];

/** Milliseconds by "method,rows,inputs". */
function scipyTimes() {
  const path = process.env.SLOPEWISE_SCIPY_TIMES;
  const lines = path ? readFileSync(path, "utf8").trim().split("\n").slice(1) : [];
  return new Map(lines.map((line) => line.split(",")).map((cells) => [cells.slice(0, 3).join(), +cells[3]]));
}

const describe = ({ method, rows, inputs }) => [METHOD_NAMES[method], grouped(rows), inputs];

async function besideScipy({ api, printTable }) {
  const scipy = scipyTimes();
  const [lines, ratios] = [[], []];
  for (const [method, sizes] of Object.entries(SIZES)) {
    for (const [inputs, allRows] of Object.entries(sizes)) {
      for (const rows of allRows) {
        const job = { method, rows, inputs: +inputs, workers: 1, rules: false };
        const ours = await timeDirections(api, job);
        const theirs = scipy.get([method, rows, inputs].join());
        if (theirs) ratios.push(theirs / ours);
        const comparison = theirs ? [theirs.toFixed(1), `${(theirs / ours).toFixed(1)}×`] : ["", ""];
        lines.push([...describe(job), ours.toFixed(1), ...comparison]);
      }
    }
  }
  printTable(["Method", "Rows", "Inputs", "One worker (ms)", "SciPy (ms)", "Speedup"], lines);
  if (ratios.length > 0) {
    const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
    console.log(`Geometric mean ${mean.toFixed(1)}×, least ${Math.min(...ratios).toFixed(1)}×.`);
  }
}

async function besideGoals({ api, printTable }) {
  const lines = [];
  for (const { goal, ...job } of TARGETS) {
    const time = await timeDirections(api, { ...job, smooth: true });
    lines.push([...describe(job), job.workers, job.rules ? "yes" : "no", time.toFixed(0), grouped(goal)]);
  }
  printTable(["Method", "Rows", "Inputs", "Workers", "Trees", "Time (ms)", "Goal (ms)"], lines);
}

export default async function (bench) {
  // Starting the workers isn't part of any figure.
  for (const method of Object.keys(METHOD_NAMES)) {
    await timeDirections(bench.api, {
      method,
      rows: 10_000,
      inputs: 2,
      workers: 2,
      smooth: true,
      patience: 0,
    });
  }
  await besideScipy(bench);
  await besideGoals(bench);
}
