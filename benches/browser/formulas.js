// The formula search through the JavaScript API: the paper's shapes, the time budget, two workers against
// one, and the protocol by which the other engines were measured.
//
// The protocol needs SLOPEWISE_BENCH_DATA: a folder with classification/ and regression/ folders of CSV
// files whose last column is the target. regression/truth.csv lists the exact laws by name.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { mean, median } from "./support/statistics.js";

const FOLDS = [0, 1];
const SEEDS = [1, 2, 3, 4, 5];
const RECOVERED = 1 - 1e-6;

const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** In the page: one second on one worker. Fold k tests on the rows whose index mod 4 is k. */
async function runFold({ text, fold }) {
  const { readTable, findFormulas, evaluate } = window.slopewise;
  const { columns } = await readTable(text);
  const target = columns.at(-1);
  const inputs = columns.slice(0, -1).filter(({ kind }) => kind === "number");
  const whole = [...target.values.keys()].filter((row) =>
    inputs.every(({ values }) => !Number.isNaN(values[row])),
  );
  const part = (tests) => {
    const rows = whole.filter((row) => (row % 4 === fold) === tests);
    return {
      columns: [...inputs, target].map((it) => ({ ...it, values: rows.map((row) => it.values[row]) })),
    };
  };
  const positive = target.kind === "category" ? [...new Set(target.values)].sort()[1] : undefined;
  const options = { target: target.name, positive, seconds: 1, workers: 1, holdout: 0, seed: 1 + fold };
  const { front, suggested, evaluations } = await findFormulas(part(false), options);
  const test = part(true);
  const [truths, values] = [test.columns.at(-1).values, await evaluate(front[suggested].text, test)];
  const total = (of) => truths.reduce((sum, truth, row) => sum + of(truth, values[row]), 0);
  const center = total((truth) => truth) / truths.length;
  const score = positive
    ? total((truth, value) => !Number.isNaN(value) && value > 0 === (truth === positive)) / truths.length
    : 1 - total((truth, value) => (truth - value) ** 2) / total((truth) => (truth - center) ** 2);
  return { score, size: front[suggested].size, evaluations };
}

async function protocol(folder, { api, printTable }) {
  const truth = readFileSync(join(folder, "regression", "truth.csv"), "utf8");
  const laws = truth.split("\n").map((line) => line.split(",")[0]);
  const groups = { classes: [], laws: [], numbers: [] };
  const rows = [];
  for (const kind of ["classification", "regression"]) {
    for (const file of readdirSync(join(folder, kind)).filter(
      (file) => file.endsWith(".csv") && file !== "truth.csv",
    )) {
      const [name, text] = [file.slice(0, -4), readFileSync(join(folder, kind, file), "utf8")];
      const folds = [];
      for (const fold of FOLDS) folds.push(await api.evaluate(runFold, { text, fold }));
      groups[kind === "classification" ? "classes" : laws.includes(name) ? "laws" : "numbers"].push(...folds);
      const each = (show) => folds.map(show).join(", ");
      rows.push([
        name,
        each((it) => it.score.toFixed(7)),
        each((it) => it.size),
        each((it) => it.evaluations),
      ]);
    }
  }
  printTable(["Table", "Test score by fold", "Nodes", "Evaluations"], rows);
  const scores = (group) => groups[group].map(({ score }) => score);
  const nodes = (group) => median(groups[group].map(({ size }) => size));
  const recovered = scores("laws").filter((score) => score > RECOVERED).length;
  printTable(
    ["One worker, 1 s", "Result", "Median nodes"],
    [
      ["Classification, mean test accuracy", percent(mean(scores("classes"))), nodes("classes")],
      ["Laws recovered", `${recovered} of ${groups.laws.length}`, nodes("laws")],
      ["Measured tables, mean test R²", mean(scores("numbers")).toFixed(3), nodes("numbers")],
    ],
  );
}

/** In the page: how long it takes to reach no error within `nodes`, with every core and no holdout. */
async function separate({ name, spiral, operators, seconds, nodes, seed }) {
  const { readTable, findFormulas } = window.slopewise;
  const point = (index) => {
    const [share, side] = [(index >> 1) / 485, index % 2 ? 1 : -1];
    const [radius, angle] = [side * spiral.radius * (1.07 - share), 2 * Math.PI * spiral.turns * share + 1];
    return `${radius * Math.sin(angle)},${radius * Math.cos(angle)},${side > 0 ? "first" : "second"}`;
  };
  const text = spiral
    ? ["x,y,spiral", ...Array.from({ length: 970 }, (_, index) => point(index))].join("\n")
    : await (await fetch(`data/${name}.csv`)).text();
  const table = await readTable(text);
  const options = { operators: operators.split(" "), seconds, seed, maxSize: nodes, holdout: 0, stopAt: 1 };
  const began = performance.now();
  const { front, suggested } = await findFormulas(table, { target: table.columns.at(-1).name, ...options });
  return { ...front[suggested], seconds: (performance.now() - began) / 1000 };
}

async function shapes({ api, printTable }) {
  const roots = { operators: "+ - * / sin cos sqrt square", seconds: 10, nodes: 25 };
  const rows = [];
  for (const task of [
    { name: "ellipse", operators: "+ - *", seconds: 1 },
    { name: "spirals", operators: "+ - * / sin cos", seconds: 60 },
    { name: "spirals", ...roots },
    { name: "spirals of 4.5 turns, radius 120", spiral: { turns: 4.5, radius: 120 }, ...roots },
  ]) {
    const runs = [];
    for (const seed of SEEDS) runs.push(await api.evaluate(separate, { ...task, seed }));
    const faultless = runs.filter(({ trainScore }) => trainScore === 1).length;
    const [times, sizes] = [runs.map(({ seconds }) => seconds), runs.map(({ size }) => size)];
    rows.push([
      task.name,
      task.operators,
      `${faultless} of ${runs.length}`,
      Math.max(...times).toFixed(2),
      median(sizes),
    ]);
  }
  printTable(["Shape", "Operators", "Seeds with no error", "Slowest (s)", "Median nodes"], rows);
}

/** In the page: the wall time of a search on a noisy table of ten inputs. */
async function timeSearch({ rows, classes, options }) {
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const inputs = Array.from({ length: 10 }, () => Float64Array.from({ length: rows }, random));
  const [a, b, c, d] = inputs;
  const values = a.map((_, row) => Math.sin(3 * a[row] * b[row]) + c[row] / (1 + d[row]) + random() / 2);
  const target = classes
    ? { kind: "category", values: Array.from(values, (value) => (value > 1.2 ? "high" : "low")) }
    : { kind: "number", values };
  const columns = inputs.map((values, index) => ({ name: `x${index}`, kind: "number", values }));
  const began = performance.now();
  const found = await window.slopewise.findFormulas(
    { columns: [...columns, { name: "y", ...target }] },
    { target: "y", ...options },
  );
  const seconds = ((performance.now() - began) / 1000).toFixed(2);
  return [seconds, found.evaluations, found.front[found.suggested].testScore.toFixed(3)];
}

async function times({ api, printTable }) {
  const rows = [];
  for (const [count, classes, options] of [
    [1000, false, { seconds: 1, workers: 1 }],
    [100_000, false, { seconds: 1, workers: 1 }],
    [100_000, true, { seconds: 2, workers: 2 }],
    [1_000_000, false, { seconds: 3, workers: 1 }],
    [1_000_000, true, { seconds: 3, workers: 2 }],
    [1000, true, { evaluations: 1_500_000, workers: 1 }],
    [1000, true, { evaluations: 1_500_000, workers: 2 }],
  ]) {
    const budget = options.seconds ? `${options.seconds} s` : "evaluations";
    const result = await api.evaluate(timeSearch, { rows: count, classes, options });
    rows.push([count, classes ? "classes" : "number", options.workers, budget, ...result]);
  }
  printTable(["Rows", "Target", "Workers", "Budget", "Took (s)", "Evaluations", "Test score"], rows);
}

export default async function formulas(context) {
  await shapes(context);
  await times(context);
  const folder = process.env.SLOPEWISE_BENCH_DATA;
  if (folder) await protocol(folder, context);
  else
    console.log("Set SLOPEWISE_BENCH_DATA to a folder of tables to run the comparison with other engines.");
}
