// Repeats the experiments of Žabkar, Možina, Bratko and Demšar, "Learning Predictive Qualitative Models with
// Padé" (Informatica 35, 2011), and prints our figures beside theirs.

import { METHOD_NAMES, grouped, timeDirections } from "./support/directions.js";

const METHODS = Object.keys(METHOD_NAMES);
const NAMES = Object.values(METHOD_NAMES);
const SAMPLES = 10;
const CURVE_ROWS = [100, 200, 500, 1000, 2000];

function complexPower(x, y, exponent) {
  const [length, angle] = [Math.hypot(x, y) ** exponent, Math.atan2(y, x) * exponent];
  return [length * Math.cos(angle), length * Math.sin(angle)];
}

const imArcsin = ([u, v]) =>
  Math.sign(v) * Math.acosh(Math.max(1, (Math.hypot(u + 1, v) + Math.hypot(u - 1, v)) / 2));
const imArctanh = ([u, v]) => Math.atan2(2 * v, 1 - u * u - v * v) / 2;
const saddle = (x, y) => x * x - y * y;

/** Table 3: each function, how far its inputs reach from 0, and the paper's percentages by x and by y. */
const FUNCTIONS = [
  ["x² − y²", saddle, 10, { triangle: [98, 98], star: [98, 97], tube: [95, 95] }],
  ["xy", (x, y) => x * y, 10, { triangle: [99, 99], star: [92, 92], tube: [99, 99] }],
  [
    "sin x sin y",
    (x, y) => Math.sin(x) * Math.sin(y),
    7,
    { triangle: [89, 89], star: [73, 72], tube: [53, 53] },
  ],
  [
    "Im arcsin(z⁴)",
    (x, y) => imArcsin(complexPower(x, y, 4)),
    2,
    { triangle: [93, 93], star: [87, 86], tube: [93, 93] },
  ],
  [
    "Im arctanh(z³)",
    (x, y) => imArctanh(complexPower(x, y, 3)),
    2,
    { triangle: [91, 93], star: [76, 79], tube: [86, 90] },
  ],
].map(([name, f, reach, paper]) => ({ name, f, reach, paper }));

/** Table 2: the paper's seconds by method and inputs, for each of `TIMED_ROWS` until its memory ran out. */
const TIMED_ROWS = [1000, 2000, 5000, 10_000];
const PAPER_SECONDS = {
  triangle: { 2: [3, 5, 14, 42], 4: [242, 449, 1082, 2280], 6: [33_049] },
  star: { 2: [1, 1, 6, 29], 4: [5, 19, 114, 473], 6: [1387, 3908] },
  tube: {
    2: [10, 41, 259, 1159],
    4: [22, 86, 532, 2444],
    6: [32, 134, 857, 3924],
    8: [45, 176, 1163, 5143],
    10: [60, 232, 1627, 6694],
  },
};

/** Returns a seeded source of columns that are uniform on ±reach. */
function uniformColumns(seed, rows) {
  let state = BigInt(seed);
  const next = () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n); // Knuth's MMIX generator.
    return Number(state >> 11n) / 2 ** 53;
  };
  return (reach) => Array.from({ length: rows }, () => reach * (2 * next() - 1));
}

/** Runs one method on columns given by name. Resolves to the results by input, or `null` for a refusal. */
function directions(api, columns, options) {
  const find = async ({ columns, options }) => {
    const column = ([name, values]) =>
      typeof values[0] === "number"
        ? { name, kind: "number", values: Float64Array.from(values) }
        : { name, kind: "category", values };
    try {
      const table = { columns: Object.entries(columns).map(column) };
      const { byInput } = await window.slopewise.findDirections(table, options);
      const plain = ([input, { slopes, rules }]) => [input, { slopes: [...slopes], rules }];
      return JSON.stringify(Object.fromEntries(Object.entries(byInput).map(plain)));
    } catch (error) {
      if (error.message.includes("is limited to")) return "null";
      throw error;
    }
  };
  return api.evaluate(find, { columns, options }).then(JSON.parse);
}

/** The percentages of slopes by x and by y that have the true sign. A row with no slope counts as wrong. */
async function accuracy(api, { f, reach }, method, rows) {
  const step = 1e-6;
  const right = [0, 0];
  for (let seed = 1; seed <= SAMPLES; seed++) {
    const uniform = uniformColumns(seed, rows);
    const [x, y] = [uniform(reach), uniform(reach)];
    const columns = { x, y, f: x.map((_, row) => f(x[row], y[row])) };
    const found = await directions(api, columns, { target: "f", method, rules: false });
    columns.f.forEach((value, row) => {
      right[0] += found.x.slopes[row] * (f(x[row] + step, y[row]) - value) > 0;
      right[1] += found.y.slopes[row] * (f(x[row], y[row] + step) - value) > 0;
    });
  }
  return right.map((count) => (100 * count) / (SAMPLES * rows));
}

async function accuracies({ api, printTable }) {
  const [table, curves] = [[], []];
  for (const tested of FUNCTIONS) {
    const atThousand = {};
    for (const method of METHODS) {
      const curve = [];
      for (const rows of CURVE_ROWS) curve.push(await accuracy(api, tested, method, rows));
      atThousand[method] = curve[CURVE_ROWS.indexOf(1000)];
      curves.push([tested.name, METHOD_NAMES[method], ...curve.map(([byX]) => byX.toFixed(1))]);
    }
    ["x", "y"].forEach((input, axis) => {
      const paper = (method) => (tested.paper[method] ? ` (${tested.paper[method][axis]})` : "");
      table.push([
        tested.name,
        input,
        ...METHODS.map((method) => atThousand[method][axis].toFixed(1) + paper(method)),
      ]);
    });
  }
  console.log(
    `\nTable 3: percent of slopes with the right sign, mean of ${SAMPLES} samples of 1,000 rows. The paper's`,
  );
  console.log(
    "figures are in parentheses. We read its last two functions as Im arcsin(z⁴) and Im arctanh(z³),",
  );
  console.log("with z = x + iy.");
  printTable(["Function", "By", ...NAMES], table);
  console.log("Figure 4: the same by x, for other numbers of rows. The paper's curves flatten at about 500.");
  printTable(["Function", "Method", ...CURVE_ROWS.map(grouped)], curves);
}

function describeTree(rules) {
  if (rules.length > 4) return `${rules.length} leaves`;
  const condition = ({ column, op, value }) =>
    op === "in" ? `${column} = ${value.join(" or ")}` : `${column} ${op === "<=" ? "≤" : op} ${value}`;
  const leaf = ({ sign, when }) =>
    [{ "-": "−", 0: "○" }[sign] ?? sign, when.map(condition).join(" and ")].filter(Boolean).join(" if ");
  return rules.map(leaf).join("; ");
}

function example(api, name) {
  return api.evaluate(async (name) => {
    const { columns } = await window.slopewise.readTable(await (await fetch(`data/${name}.csv`)).blob());
    return Object.fromEntries(columns.map(({ name, values }) => [name, [...values]]));
  }, name);
}

/** Each experiment's name, columns with the target last, and the paper's model by input. */
async function modelExperiments(api) {
  const uniform = uniformColumns(1, 1000);
  const [x, y, noise] = [uniform(10), uniform(10), uniform(20)];
  const f = x.map((_, row) => saddle(x[row], y[row]));
  const irrelevant = Object.fromEntries(Array.from({ length: 98 }, (_, index) => [`r${index}`, uniform(10)]));
  const few = uniformColumns(2, 400);
  const discrete = { x: few(10), r: few(10), s: few(1).map((draw) => (draw > 0 ? "1" : "0")) };
  const bySwitch = (gain) => discrete.x.map((x, row) => (discrete.s[row] === "1" ? gain : 10) * x);
  return [
    ["98 irrelevant inputs", { x, y, ...irrelevant, f }, { x: "split at 0.45", y: "split at −0.2" }],
    [
      "Noise of ±20",
      { x, y, f: f.map((value, row) => value + noise[row]) },
      { x: "split at 0.412", y: "one split" },
    ],
    ["x/10 or 10x by s", { ...discrete, f: bySwitch(0.1) }, { x: "correct tree", r: "" }],
    ["−x/10 or 10x by s", { ...discrete, f: bySwitch(-0.1) }, { x: "correct tree", r: "" }],
    ["Pendulum", await example(api, "pendulum"), { length: "+", mass: "○", angle: "− below 0, + above" }],
    [
      "Robot's ball (simulated)",
      await example(api, "robot-ball"),
      { distance: "−", angle: "− when turning away" },
    ],
  ];
}

async function models({ api, printTable }) {
  const lines = [];
  for (const [name, columns, paper] of await modelExperiments(api)) {
    const options = { target: Object.keys(columns).at(-1), by: Object.keys(paper) };
    const found = [];
    for (const method of METHODS) found.push(await directions(api, columns, { ...options, method }));
    for (const input of options.by) {
      const trees = found.map((byInput) => (byInput ? describeTree(byInput[input].rules) : "refused"));
      lines.push([name, input, paper[input], ...trees]);
    }
  }
  console.log(
    "Figures 1 and 5 to 7, and the robot: the trees. The paper's function of s is printed with x/10, but",
  );
  console.log("only −x/10 makes the direction depend on s, so both are run.");
  printTable(["Experiment", "By", "Paper", ...NAMES], lines);
}

async function times({ api, printTable }) {
  const lines = [];
  for (const inputs of [2, 4, 6, 8, 10]) {
    for (const [index, rows] of TIMED_ROWS.entries()) {
      const cells = [];
      for (const method of METHODS) {
        const ours = await timeDirections(api, {
          method,
          rows,
          inputs,
          workers: 1,
          rules: false,
          patience: 50,
        });
        const theirs = PAPER_SECONDS[method]?.[inputs]?.[index];
        const paper = method in PAPER_SECONDS ? ` (${theirs ? grouped(theirs) : "out of memory"})` : "";
        cells.push((ours === null ? "refused" : (ours / 1000).toPrecision(2)) + paper);
      }
      lines.push([inputs, grouped(rows), ...cells]);
    }
  }
  console.log(
    "Table 2: seconds for the slopes by every input of a random target, with one worker. The paper's,",
  );
  console.log("in parentheses, are from a 2 GHz laptop with 2 GB of memory.");
  printTable(["Inputs", "Rows", ...NAMES], lines);
}

export default async function (bench) {
  await accuracies(bench);
  await models(bench);
  await times(bench);
}
