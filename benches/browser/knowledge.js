// Measures what knowledge is worth: directions and ranges outside the sampled range, and harvested terms on
// the next law of a family. Budgets are in evaluations, so the figures are the same on every machine.

import { median } from "./support/statistics.js";

const SEEDS = 10;

/** Each law with its own range, then each input's range and direction. */
const LAWS = [
  ["4.7*s/(1.8 + s)", [0, 4.7], { s: [0, 12, "+"] }],
  ["x*y/(x + y)", [0, 6], { x: [0.5, 10, "+"], y: [0.5, 10, "+"] }],
  ["1.3*a*exp(-0.41*t)", [0, 7], { a: [0, 5, "+"], t: [0, 8, "-"] }],
  ["6.7*m*n/(r^2 + 0.6)", [0, 220], { m: [0, 5, "+"], n: [0, 5, "+"], r: [0.5, 5, "-"] }],
  ["sqrt(x^2 + 2.3*y^2)", [0, 16], { x: [0, 8, "+"], y: [0, 8, "+"] }],
  ["1/(1 + exp(2.2 - 1.3*x))", [0, 1], { x: [-2, 8, "+"] }],
  ["d^2/(d^2 + 3.1*k)", [0, 1], { d: [0, 8, "+"], k: [0.5, 4, "-"] }],
  ["8.3*t*log(v/u)", [0, 140], { t: [0, 5, "+"], v: [5, 20, "+"], u: [1, 5, "-"] }],
  ["1.4*k^0.3*l^0.7", [0, 31], { k: [0, 20, "+"], l: [0, 20, "+"] }],
  ["v*(1 - exp(-0.63*t))", [0, 5.5], { v: [0, 5, "+"], t: [0, 8, "+"] }],
  ["1.33*n*sin(a)", [0, 3], { n: [1, 2, "+"], a: [0, 1.5, "+"] }],
  ["p + 0.6*r*v^2", [0, 72], { p: [0, 20, "+"], r: [0, 3, "+"], v: [0, 5, "+"] }],
];
/** `share` is the lower part of each range that the rows come from. `noise` is in the law's deviations there. */
const SAMPLE = { rows: 40, share: 0.4, noise: 0.15, evaluations: 20_000 };
const KINDS = [
  "No knowledge",
  "True directions and ranges",
  "The same without the target's range",
  "Learned directions",
];

/** Each family's ranges, and its laws in the order that they are met. */
const FAMILIES = [
  [
    { m: [1, 5], v: [0.5, 2.9], c: [3, 4], x: [1, 5], t: [1, 5] },
    ["m", "m*v", "m*c^2", "(x - v*t)", "(t - v*x/c^2)"].map((part) => `${part}/sqrt(1 - v^2/c^2)`),
  ],
  [
    { x: [1, 5], y: [1, 5], z: [1, 5], q: [1, 5], p: [1, 5] },
    ["sqrt(R)", "q/sqrt(R)", "q*p/(R)", "q*exp(-sqrt(R)/p)"].map((law) =>
      law.replace("R", "x^2 + y^2 + z^2"),
    ),
  ],
  [
    { w: [1, 3], t: [1, 5], h: [1, 2], n: [1, 5], c: [1, 3] },
    ["1/E", "h*w/E", "h*w^3/c^2/E", "n*h*w*(0.5 + 1/E)"].map((law) => law.replace("E", "(exp(h*w/t) - 1)")),
  ],
  [
    { m: [1, 5], n: [1, 5], v: [1, 5], r: [1, 5], k: [1, 5] },
    ["M", "M*v^2/2", "sqrt(k/M)", "M*v^2/2 - k/r"].map((law) => law.replace("M", "(m*n/(m + n))")),
  ],
];
const FAMILY = { rows: 200, evaluations: 150_000, terms: 6 };

/** Gives the page `errorOf`: a formula's root mean square error on some rows, in the target's deviations. */
function addMeasures() {
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  window.targetOf = (table) => table.columns.find(({ name }) => name === "f").values;
  window.deviation = (values) => Math.sqrt(mean(values.map((value) => value ** 2)) - mean(values) ** 2);
  window.errorOf = async (formula, table) => {
    const [truth, values] = [window.targetOf(table), await window.slopewise.evaluate(formula, table)];
    const error = Math.sqrt(mean(values.map((value, row) => (value - truth[row]) ** 2)));
    return Number.isNaN(error) ? Infinity : error / window.deviation(truth);
  };
}

/** In the page: the suggested formula's error outside the sampled range, for each of `KINDS`. */
async function extrapolate([[law, bounds, inputs], seed, { rows, share, noise, evaluations }]) {
  const { findFormulas, learnKnowledge, sampleFunction } = window.slopewise;
  const each = (value) => Object.fromEntries(Object.entries(inputs).map(([name, it]) => [name, value(it)]));
  const ranges = each(([low, high]) => [low, high]);
  const sampled = each(([low, high]) => [low, low + share * (high - low)]);
  const exact = await sampleFunction(law, { ranges: sampled, seed });
  // Uniform noise within ±√3 has a deviation of 1.
  const reach = Math.sqrt(3) * noise * window.deviation(window.targetOf(exact));
  const table = await sampleFunction(law, { ranges: sampled, rows, seed, noise: reach });

  const { columns } = await sampleFunction(law, { ranges, seed: seed + 1000 });
  const isOutside = (_, row) => columns.some(({ name, values }) => values[row] > sampled[name]?.[1]);
  const outside = {
    columns: columns.map((column) => ({ ...column, values: column.values.filter(isOutside) })),
  };

  const directions = each(([, , direction]) => direction);
  const options = { target: "f", holdout: 0, seed, evaluations, workers: 1 };
  const learned = (await learnKnowledge(table, options)).knowledge;
  const errors = [];
  for (const knowledge of [
    {},
    { directions, ranges: { ...ranges, f: bounds } },
    { directions, ranges },
    learned,
  ]) {
    const { front, suggested } = await findFormulas(table, { ...options, knowledge });
    errors.push(await window.errorOf(front[suggested].text, outside));
  }
  return errors;
}

/** In the page: for each law after the first, the evaluations to recover it without and with harvested terms. */
async function transfer([[ranges, laws], seed, { rows, evaluations, terms: most }]) {
  const { findFormulas, rankTerms, sampleFunction } = window.slopewise;
  // Every table has all the family's columns, whether or not its law needs them.
  const all = Object.keys(ranges).map((name) => `0*${name}`);
  const sample = (law, seed) => sampleFunction([...all, law].join(" + "), { ranges, rows, seed });
  const [earlier, counts] = [[], []];
  for (const [index, law] of laws.entries()) {
    const [table, fresh] = [await sample(law, 100 * seed + index), await sample(law, 100 * seed + 50)];
    const search = async (terms) => {
      const options = { target: "f", seed, evaluations, stopAt: 1, workers: 1, knowledge: { terms } };
      const result = await findFormulas(table, options);
      const isLaw = (await window.errorOf(result.front[result.suggested].text, fresh)) < 1e-6;
      return { result, count: isLaw ? result.evaluations : Infinity };
    };
    const ranked = (await rankTerms(earlier, table)).terms.filter((term) => term.suggested > 0);
    const helped = await search(ranked.slice(0, most).map((term) => term.text));
    earlier.push(helped.result);
    if (index > 0) counts.push([(await search([])).count, helped.count]);
  }
  return counts;
}

export default async function ({ api, printTable }) {
  await api.evaluate(addMeasures);
  const overSeeds = (run, subject, settings) =>
    Promise.all(Array.from({ length: SEEDS }, (_, seed) => api.evaluate(run, [subject, seed + 1, settings])));
  const medians = (runs) => runs[0].map((_, kind) => median(runs.map((run) => run[kind])));

  const errors = [];
  for (const law of LAWS) errors.push([law[0], await overSeeds(extrapolate, law, SAMPLE)]);
  const pooled = medians(errors.flatMap(([, runs]) => runs));
  console.log(`\nMedian error outside the sampled range, in the target's deviations, over ${SEEDS} seeds`);
  printTable(
    ["Law", ...KINDS],
    [
      ...errors.map(([law, runs]) => [`\`${law}\``, ...medians(runs).map((error) => error.toFixed(3))]),
      ["**All runs**", ...pooled.map((error) => error.toFixed(3))],
      ["**Against no knowledge**", ...pooled.map((error) => (error / pooled[0]).toFixed(2))],
    ],
  );

  const counts = [];
  for (const family of FAMILIES) {
    const runs = await overSeeds(transfer, family, FAMILY);
    counts.push(...family[1].slice(1).map((law, index) => [`\`${law}\``, runs.map((run) => run[index])]));
  }
  counts.push(["**All runs**", counts.flatMap(([, runs]) => runs)]);
  const cells = (runs, kind) => {
    const [count, recovered] = [medians(runs)[kind], runs.filter((run) => run[kind] < Infinity).length];
    const text = Math.round(Math.min(count, FAMILY.evaluations)).toLocaleString("en-US");
    return [count < Infinity ? text : `over ${text}`, `${recovered} of ${runs.length}`];
  };
  console.log("Median evaluations to recover a law, with the terms harvested from the laws before it");
  printTable(
    ["Law", "Without terms", "Recovered", "With terms", "Recovered"],
    counts.map(([law, runs]) => [law, ...cells(runs, 0), ...cells(runs, 1)]),
  );
}
