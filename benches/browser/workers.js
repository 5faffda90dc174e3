// What a second worker gains on long jobs.
//
// Both crews get the same table, and take turns, so that a busy spell of the machine slows both. Two busy
// cores may each run slower than one does, so the machine's own gain is measured in the same turns.

import { METHOD_NAMES, grouped } from "./support/directions.js";
import { makeMixedFile, makeUniformTable } from "./support/files.js";

const TURNS = 3;
const JOBS = [
  { method: "triangle", rows: 100_000, inputs: 4 },
  { method: "star", rows: 250_000, inputs: 3 },
  { method: "star", rows: 60_000, inputs: 4 },
  { method: "star", rows: 2000, inputs: 6 },
  { method: "tube", rows: 100_000, inputs: 5 },
  { method: "auto", rows: 100_000, inputs: 4 },
  { method: "auto", rows: 20_000, inputs: 30 },
  { method: "auto", rows: 300_000, inputs: 30 },
  { method: "auto", rows: 1_000_000, inputs: 10 },
  { method: "auto", rows: 1_000_000, inputs: 10, mixed: true },
  { evaluations: 1_000_000, rows: 100_000, inputs: 10, mixed: true },
];

/** Runs in the browser. */
async function secondsOf(options) {
  const find = options.method ? window.slopewise.findDirections : window.slopewise.findFormulas;
  const start = performance.now();
  await find(window.table, { target: "y", ...options });
  return (performance.now() - start) / 1000;
}

/** Runs in the browser. The seconds of a fixed sum of arithmetic, in `workers` equal parts that share nothing. */
async function secondsOfArithmetic(workers) {
  const sum = ({ data: rounds }) => {
    const values = new Float64Array(20_000);
    for (let round = 0; round < rounds; round++) {
      for (let at = 0; at < values.length; at++) values[at] = values[at] / 2 + round;
    }
    postMessage(null);
  };
  const script = URL.createObjectURL(new Blob([`onmessage = ${sum}`]));
  const crew = (window.crew ??= [new Worker(script), new Worker(script)]).slice(0, workers);
  const start = performance.now();
  crew.forEach((worker) => worker.postMessage(30_000 / workers));
  await Promise.all(crew.map((worker) => new Promise((resolve) => (worker.onmessage = resolve))));
  return (performance.now() - start) / 1000;
}

export default async function ({ api, printTable }) {
  const lines = [];
  for (const { rows, inputs, mixed, ...options } of JOBS) {
    if (mixed) {
      await api.evaluate(makeMixedFile, [rows, inputs]);
      await api.evaluate(async () => void (window.table = await window.slopewise.readTable(window.file)));
    } else {
      await api.evaluate(makeUniformTable, { rows, inputs, smooth: true });
    }
    const [ours, machine] = [new Map(), new Map()];
    const keepBest = (times, workers, seconds) =>
      times.set(workers, Math.min(seconds, times.get(workers) ?? seconds));
    for (let turn = 0; turn < TURNS; turn++) {
      for (const workers of [2, 1]) {
        keepBest(ours, workers, await api.evaluate(secondsOf, { ...options, workers }));
        keepBest(machine, workers, await api.evaluate(secondsOfArithmetic, workers));
      }
    }
    const figures = [
      ours.get(1),
      ours.get(2),
      ...[ours, machine].map((times) => times.get(1) / times.get(2)),
    ];
    const job = METHOD_NAMES[options.method] ?? "The search";
    lines.push([
      job,
      `${grouped(rows)} × ${inputs}${mixed ? ", mixed" : ""}`,
      ...figures.map((figure) => figure.toFixed(2)),
    ]);
  }
  printTable(["Job", "Rows × inputs", "One worker (s)", "Two (s)", "Gain", "The machine's gain"], lines);
}
