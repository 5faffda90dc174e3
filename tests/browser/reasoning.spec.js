// The reasoning tab and its JavaScript API.

import { expect, test } from "./support/index.js";
import { downloaded } from "./support/tables.js";
import { workbench } from "./support/workbench.js";

const PAPER = "age - 71/nodes - 41.35";

/** Opens an example's reasoning tab, and types a formula. */
async function reasonAbout(page, lesson, formula) {
  await page.goto(`./#lesson=${lesson}&step=3`);
  await workbench(page).done();
  await page.getByRole("tab", { name: "Reasoning" }).click();
  await type(page, formula);
  return page.getByRole("tabpanel", { name: "Reasoning" });
}

const editor = (page) => page.getByRole("textbox", { name: "Formula", exact: true });

async function type(page, formula) {
  await editor(page).fill(formula);
  await editor(page).press("Enter");
}

const press = (panel, name) => panel.getByRole("button", { name, exact: true }).click();
const unfold = (panel, title) => panel.getByText(title, { exact: true }).first().click();

test("a typed formula is checked in place, read as a rule, rewritten and refitted", async ({ page }) => {
  const panel = await reasonAbout(page, "haberman", "age − 71/node");
  await expect(panel.locator("mark")).toHaveText("node");
  await expect(editor(page)).toHaveAccessibleDescription(/no column named "node"/);

  await type(page, PAPER);
  await expect(panel.getByRole("list", { name: "Statements" })).toContainText(
    "Where age is under 41.35, the class is survived, whatever nodes is.",
  );
  const boundary = panel.getByRole("group", { name: "Boundary" });
  await expect(boundary.getByRole("math", { name: "71/nodes + 41.35" })).toBeVisible();
  await expect(panel.getByRole("list", { name: "Poles and undefined regions" })).toContainText("nodes = 0");
  await expect(panel.getByRole("definition").first()).toHaveText("78.1%");

  await type(page, "age*nodes/nodes");
  await press(panel, "Simplify");
  await expect(panel.getByText(/original is kept.*136 rows/)).toBeVisible();
  await type(page, "(nodes - 1)*(nodes + 1)");
  await press(panel, "Expand");
  await expect(editor(page)).toHaveValue("nodes^2 - 1");
  await press(panel, "Refit constants");
  await expect(editor(page)).not.toHaveValue("nodes^2 - 1");
  await press(panel, "Change it back");
  await expect(editor(page)).toHaveValue("nodes^2 - 1");

  await type(page, PAPER);
  await press(panel, "Search on from it");
  await page.getByRole("tab", { name: "Findings" }).click();
  await expect(page.getByRole("table", { name: "The front" })).toContainText("78.1%");
});

test("the tools give a way out, derivatives, predictions and exports", async ({ page }) => {
  const panel = await reasonAbout(page, "haberman", PAPER);
  await unfold(panel, "The way out");
  await panel.getByLabel("Row", { exact: true }).fill("1");
  await panel.getByLabel("Row", { exact: true }).press("Enter");
  await panel.getByRole("group", { name: "Inputs that can't change" }).getByLabel("age").click();
  await expect(panel.getByText(/no change within the ranges that leaves the fixed/)).toBeVisible();
  await panel.getByRole("group", { name: "Inputs that can't change" }).getByLabel("age").click();
  await expect(panel.getByText(/It would be died with age at/)).toBeVisible();

  await unfold(panel, "Sensitivity and derivatives");
  await panel.getByLabel("Derivative by").selectOption("nodes");
  await panel.getByLabel("And again by").selectOption("nodes");
  await expect(panel.getByRole("math", { name: "71/nodes^2" })).toBeVisible();
  await expect(panel.getByRole("math", { name: "-142/nodes^3" })).toBeVisible();

  await unfold(panel, "Predict for a new table");
  const buffer = Buffer.from("nodes,age\n10,60\n1,35\n5,200\n");
  await panel.getByLabel("Choose a table").setInputFiles({ name: "new.csv", mimeType: "text/csv", buffer });
  const csv = await downloaded(page, panel.getByRole("button", { name: "Download the predictions" }));
  expect(csv.trim().split(/\r?\n/).slice(1)).toEqual([
    "10,60,died,",
    "1,35,survived,",
    '5,200,died,"beyond the data"',
  ]);

  await unfold(panel, "Export");
  await panel.getByLabel("Language").selectOption("LaTeX");
  await expect(panel.getByRole("group", { name: "Exported formula" })).toContainText("\\frac{71}");
});

test("an ellipse is measured, and the front is combined", async ({ page }) => {
  const panel = await reasonAbout(page, "ellipse", "1 - (x - 1)²/16 - (y + 0.5)²/6.25");
  await expect(panel.getByText("an ellipse with center (1, -0.5), semi-axes 4 and 2.5")).toBeVisible();
  await page.getByRole("radio", { name: "Rows" }).check();
  await unfold(panel, "Combine formulas");
  await panel.getByRole("group", { name: "Formulas, by size" }).getByLabel("yours").click();
  await expect(panel.getByRole("row", { name: /^Stacking/ })).toContainText("%");
  await expect(page.getByRole("figure").first()).toContainText("the formulas give together");

  // The typed formula was picked, and stays so through another search.
  const picked = panel
    .getByRole("group", { name: "Formulas, by size" })
    .getByRole("checkbox", { checked: true });
  const count = await picked.count();
  await press(page, "Run again");
  await expect(picked).toHaveCount(0);
  await unfold(panel, "Combine formulas");
  await expect(picked).toHaveCount(count);
  await expect(panel.getByRole("checkbox", { name: /earlier/ }).first()).toBeChecked();
});

test("the API computes with a formula and exports it", async ({ api }) => {
  const found = await api.evaluate(async () => {
    const { evaluate, differentiate, exportFormula, simplify, expand } = window.slopewise;
    const table = {
      columns: [
        { name: "mass (kg)", kind: "number", values: Float64Array.of(2, 0, NaN) },
        { name: "sex", kind: "category", values: ["male", "female", "male"] },
      ],
    };
    const formula = '1/`mass (kg)` + [sex = "male"]';
    const f = new Function(`${await exportFormula(formula, table, "javascript")}; return f;`)();
    return {
      values: [...(await evaluate(formula, table))],
      exported: f({ "mass (kg)": 2, sex: "male" }),
      slopes: [await differentiate(formula, "mass (kg)"), await differentiate("x^2*y", "x", "y")],
      rewritten: [(await simplify("2 + 3", table)).text, (await expand("2*(`mass (kg)` + 1)", table)).text],
      refusal: await evaluate("2*weight", table).catch((error) => error.message),
    };
  });
  expect(found).toEqual({
    values: [1.5, Infinity, NaN],
    exported: 1.5,
    slopes: ["-1/`mass (kg)`^2", "2*x"],
    rewritten: ["5", "2*`mass (kg)` + 2"],
    refusal: expect.stringContaining('no column named "weight"'),
  });
});

test("the API reasons about a formula", async ({ api }) => {
  const found = await api.evaluate(async (formula) => {
    const api = window.slopewise;
    const table = await api.readTable(await (await fetch("data/haberman.csv")).text());
    const options = { target: table.columns.at(-1).name, positive: "died", ranges: { nodes: [0, null] } };
    const { target, positive } = options;
    const { combinations } = await api.combineFormulas([formula, "nodes - 8", "nodes - 12"], table, {
      target,
      positive,
    });
    const voting = JSON.parse(JSON.stringify(combinations[1].model));
    const columns = Object.entries({ age: [60, 60], nodes: [0, 5] });
    const patients = { columns: columns.map(([name, values]) => ({ name, kind: "number", values })) };
    return {
      equation: (await api.solveBoundary(formula, table, options)).equations[0].text,
      statement: (await api.deriveStatements(formula, table, options)).statements[0],
      hazard: (await api.findHazards(formula, table, options)).hazards[0],
      inputs: (await api.findSensitivity(formula, table, options)).inputs.map(({ input }) => input).sort(),
      region: await api.describeRegion("age + year - 120", table, { x: "year", held: { nodes: 1 } }),
      way: await api.findWayOut(formula, table, {
        ...options,
        row: table.columns.find(({ name }) => name === "nodes").values.indexOf(1),
        fixed: ["nodes"],
        ranges: { age: [0, 200] },
      }),
      methods: combinations.map(({ model }) => model.method),
      predictions: { ...(await api.predict(voting, patients)), values: undefined },
    };
  }, PAPER);
  expect(found).toMatchObject({
    equation: "age = 71/nodes + 41.35",
    statement: { input: "age", under: 41.35, over: null, class: "survived" },
    hazard: { kind: "pole", at: [0] },
    inputs: ["age", "nodes"],
    region: { x: "year", y: "age", figure: { curve: "line", angle: 135 }, pieces: 1 },
    way: { to: "died", changes: [{ column: "age", to: expect.closeTo(112.4, 0) }], proved: true },
    methods: ["single", "voting", "stacking", "boosting"],
    predictions: { classes: ["survived", "survived"], unknown: [null, "formulas disagree"] },
  });
});

test("the API predicts from a search's result, also for three classes", async ({ api }) => {
  const { accuracy, trainScore } = await api.evaluate(async () => {
    const { readTable, findFormulas, predict } = window.slopewise;
    const table = await readTable(await (await fetch("data/iris.csv")).text());
    const { name, values } = table.columns.at(-1);
    const found = await findFormulas(table, { target: name, evaluations: 20000, holdout: 0, workers: 1 });
    const { classes } = await predict(found, table);
    const right = classes.filter((label, row) => label === values[row]).length;
    return { accuracy: right / values.length, trainScore: found.combination.trainScore };
  });
  expect(accuracy).toBeCloseTo(trainScore, 9);
});
