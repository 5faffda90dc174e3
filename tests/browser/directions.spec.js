// The JavaScript API for directions.

import { expect, test } from "./support/index.js";

test.beforeEach(({ api }) =>
  api.evaluate(() => {
    window.example = async (name) =>
      window.slopewise.readTable(await (await fetch(`data/${name}.csv`)).blob());
  }),
);

test("mpg falls with weight for most rows", async ({ api }) => {
  const { rules, rows } = await api.evaluate(async () => {
    const options = { target: "mpg", inputs: ["weight", "year"] };
    const { weight } = (await window.slopewise.findDirections(await window.example("auto-mpg"), options))
      .byInput;
    return { rules: weight.rules, rows: weight.slopes.length };
  });
  const falling = rules.filter(({ sign }) => sign === "-").reduce((sum, rule) => sum + rule.rows, 0);
  expect(falling / rows).toBeGreaterThanOrEqual(0.8);
});

test("the pendulum's directions have the documented shape", async ({ api }) => {
  const { angle, mass, joint, isTyped } = await api.evaluate(async () => {
    const table = await window.example("pendulum");
    const { byInput, joint } = await window.slopewise.findDirections(table, { target: "period" });
    return { ...byInput, joint, isTyped: byInput.angle.slopes instanceof Float64Array };
  });
  const [below, above] = ["<=", ">"].map((op) => ({ column: "angle", op, value: 0 }));
  expect(isTyped).toBe(true);
  expect(angle.signs).toMatch(/^[-+0?]{1000}$/);
  expect(angle.rules).toMatchObject([
    { when: [below], sign: "-", text: "Where angle ≤ 0, period falls with angle." },
    { when: [above], sign: "+", notation: "Q(+angle)" },
  ]);
  expect(angle.tree).toEqual({
    branches: [
      { when: below, tree: { rule: 0 } },
      { when: above, tree: { rule: 1 } },
    ],
  });
  expect(angle.ruleList).toHaveLength(2);
  expect(mass.counts).toEqual({ "+": 0, "-": 0, 0: 1000, "?": 0 });
  expect(joint.rules[1].signs).toEqual({ mass: "0", length: "+", angle: "+" });
});

test("rules predict new rows, and rows are explained and added to", async ({ api }) => {
  const { predicted, slope, why, names } = await api.evaluate(async () => {
    const { findDirections, predictDirections, explainRow, addDirections } = window.slopewise;
    const [table, options] = [await window.example("pendulum"), { target: "period", by: ["angle"] }];
    const found = await findDirections(table, options);
    const values = new Float64Array([-30, 30, NaN]);
    return {
      predicted: await predictDirections(found, { columns: [{ name: "angle", kind: "number", values }] }),
      slope: found.byInput.angle.slopes[5],
      why: await explainRow(table, { ...options, input: "angle", row: 5 }),
      names: (await addDirections(table, options)).columns.map(({ name }) => name),
    };
  });
  expect(predicted).toEqual({ angle: "-+?" });
  expect(why.slope).toBe(slope);
  expect(why.members.length).toBeGreaterThan(10);
  expect(names.slice(-2)).toEqual(["slope by angle", "sign by angle"]);
});

test("a long job reports progress, stops, and is the same on any number of workers", async ({ api }) => {
  const { stages, signs, stopped } = await api.evaluate(async () => {
    const { findDirections, sampleFunction } = window.slopewise;
    const table = await sampleFunction("sin(x / (1 + abs(y)))", { rows: 6000 });
    const [stages, signs] = [new Set(), new Set()];
    for (const workers of [1, 2]) {
      const found = await findDirections(table, {
        target: "f",
        workers,
        onProgress: ({ stage }) => stages.add(stage),
      });
      signs.add(found.byInput.x.signs);
    }
    const stop = new AbortController();
    const job = findDirections(table, { target: "f", signal: stop.signal, onProgress: () => stop.abort() });
    return { stages: stages.size, signs: signs.size, stopped: await job.catch((error) => error.name) };
  });
  expect(stages).toBeGreaterThan(1);
  expect({ signs, stopped }).toEqual({ signs: 1, stopped: "AbortError" });
});

test("bad requests are refused with their cause", async ({ api }) => {
  const messages = await api.evaluate(async () => {
    const table = await window.example("penguins");
    const requests = [{ target: "beak" }, { target: "species" }, { target: "year", method: "guess" }];
    return Promise.all(
      requests.map((options) => window.slopewise.findDirections(table, options).catch(String)),
    );
  });
  expect(messages).toEqual(
    [/no column named "beak"/, /more than two classes/, /guess/].map(expect.stringMatching),
  );
});
