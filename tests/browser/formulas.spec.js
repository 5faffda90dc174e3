import { expect, test } from "./support/index.js";

test.beforeEach(({ api }) =>
  api.evaluate(() => {
    window.example = async (name) =>
      window.slopewise.readTable(await (await fetch(`data/${name}.csv`)).text());
  }),
);

test("a timed search on two workers is replayed by its count on one", async ({ api }) => {
  const [timed, replay] = await api.evaluate(async () => {
    const table = await window.example("auto-mpg");
    const timed = await window.slopewise.findFormulas(table, { target: "mpg", seconds: 0.5, workers: 2 });
    const { evaluations } = timed;
    return [timed, await window.slopewise.findFormulas(table, { target: "mpg", evaluations, workers: 1 })];
  });
  expect(replay.front).toEqual(timed.front);
  expect([timed.ended, replay.ended]).toEqual(["seconds", "evaluations"]);
  expect(timed).not.toHaveProperty("byClass");
});

test("an aborted search leaves its front in the last progress report", async ({ api }) => {
  const { name, last } = await api.evaluate(async () => {
    const controller = new AbortController();
    let last;
    const onProgress = (progress) => (last = progress).front && controller.abort();
    const options = { target: "spiral", seconds: 60, signal: controller.signal, onProgress };
    const error = await window.slopewise
      .findFormulas(await window.example("spirals"), options)
      .catch((e) => e);
    return { name: error.name, last };
  });
  expect(name).toBe("AbortError");
  expect(last.front[last.suggested].trainScore).toBeGreaterThanOrEqual(0.5);
});

test("three classes get a front each, whose members score the same when typed", async ({ api }) => {
  const { found, typed, held } = await api.evaluate(async () => {
    const { findFormulas, scoreFormula, heldOutRows } = window.slopewise;
    const table = await window.example("iris");
    const found = await findFormulas(table, { target: "species", evaluations: 20_000 });
    const { text } = found.byClass.virginica.front.at(-1);
    const typed = await scoreFormula(text, table, { target: "species", positive: "virginica" });
    return { found, typed, held: await heldOutRows(table, { target: "species" }) };
  });
  expect(Object.keys(found.byClass)).toEqual(["setosa", "versicolor", "virginica"]);
  expect(found.combination.testScore).toBeGreaterThan(0.85);
  expect(typed).toEqual(found.byClass.virginica.front.at(-1));
  expect(held).toHaveLength(found.rows.test);
});

test("knowledge reaches the search, and a refusal names its cause", async ({ api }) => {
  const { texts, message } = await api.evaluate(async () => {
    const { findFormulas } = window.slopewise;
    const table = await window.example("auto-mpg");
    const knowledge = { directions: { weight: "0", year: "+" }, ranges: { year: [0, null] } };
    const { front } = await findFormulas(table, { target: "mpg", evaluations: 10_000, knowledge });
    const { message } = await findFormulas(table, { target: "mpg", operators: ["gamma"] }).catch((e) => e);
    return { texts: front.map(({ text }) => text).join(), message };
  });
  expect(texts).toContain("year");
  expect(texts).not.toContain("weight");
  expect(message).toContain('"gamma"');
});
