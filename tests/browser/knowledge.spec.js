// Knowledge in the JavaScript API and in the page.

import { readFileSync } from "node:fs";
import { expect, test } from "./support/index.js";
import { downloaded, openFile } from "./support/tables.js";
import { expectSound, workbench } from "./support/workbench.js";

const FIXTURE = readFileSync("tests/knowledge/format-1.knowledge.json", "utf8");

test("the API learns, checks and harvests", async ({ api }) => {
  const found = await api.evaluate(async () => {
    const s = window.slopewise;
    const table = await s.sampleFunction("x^2 + x*y + 3*w", { rows: 400, irrelevant: 1 });
    const options = { target: "f", evaluations: 30_000, inputs: undefined };
    const harvest = await s.harvestTerms(table, { ...options, runs: 2 });
    const refined = await s.refineFormulas(table, { ...options, runs: 2, learnDirections: true });
    const slopes = await s.checkSlopes("x^2 + x*y - w", table, options);
    const wrong = { ...options, knowledge: { directions: { w: "-" } } };
    return {
      learned: (await s.learnKnowledge(table, options)).knowledge.directions,
      flip: (await s.describeFlip(table, { target: "f", input: "x" })).condition,
      disagree: [slopes.x.disagree.length, slopes.w.disagree.length, slopes.w.disagree[399]],
      conflicts: (await s.checkKnowledge(table, wrong)).length,
      notes: (await s.findFormulas(table, wrong)).notes.join(),
      unused: harvest.unused,
      score: refined.front[refined.suggested].testScore,
      ranked: (await s.rankTerms([refined, refined], table)).terms[0].fronts,
      column: (await s.addTermColumn("x*y", table)).columns.at(-1).name,
    };
  });
  expect(found).toEqual({
    learned: { w: "+", z1: "0" },
    flip: "2*x + y > 0",
    disagree: [0, 400, 399],
    conflicts: 1,
    notes: expect.stringContaining("contradict"),
    unused: ["z1"],
    score: expect.closeTo(1, 9),
    ranked: 2,
    column: "x*y",
  });
});

test("the API carries a domain through a file to another table", async ({ api }) => {
  const found = await api.evaluate(async (text) => {
    const s = window.slopewise;
    const { domains, kept } = await s.readKnowledge(text);
    const promoted = await s.promote([{ kind: "term", text: "sqrt(length)" }], domains[0]);
    const table = await s.sampleFunction("2*sqrt(L)", { ranges: { L: [1, 4] }, rows: 50, target: "Period" });
    const { domain } = await s.applyDomain(promoted, table, { columns: { length: "L" } });
    const { front } = await s.findFormulas(table, { ...domain, evaluations: 1000 });
    return {
      written: await s.writeKnowledge({ domains, kept }),
      terms: domain.knowledge.terms,
      front: front.map((member) => member.text),
      newer: await s
        .readKnowledge(text.replace('"version": 1', '"version": 7'))
        .catch((error) => error.message),
    };
  }, FIXTURE);
  expect(JSON.parse(found.written)).toEqual(JSON.parse(FIXTURE));
  expect(found.terms).toEqual(["sqrt(L)"]);
  expect(found.front).toContain("2*sqrt(L)");
  expect(found.newer).toContain("newer Slopewise");
});

async function openTab(page, example) {
  const app = workbench(page);
  await app.open();
  if (example) await page.getByLabel("Example").selectOption(example);
  const show = (name) => page.getByRole("tab", { name }).click();
  const list = (name) => page.getByRole("list", { name, exact: true }).getByRole("listitem");
  return { ...app, show, list, tab: page.getByRole("tabpanel", { name: "Knowledge" }) };
}

test("directions bind the search in one click, and a kept formula seeds the next", async ({ page }) => {
  const app = await openTab(page);
  await app.button("Find a formula that follows these").click();
  await expect(app.findings).toContainText('Knowledge in use: rises with "length"; leaves out "mass".');
  await app.done();
  await app.button("Keep").click();
  await app.button("Search again").click();
  await expect(app.findings).toContainText("1 starting formula");

  await app.show("Knowledge");
  await expect(app.tab).toContainText("Learned from 750 training rows");
  await app.choose("Direction of length", "Falls");
  await expect(app.list("Conflicts").first()).toContainText("The data contradict");
  await app.button("Show rows").click();
  await expect(app.tab).toContainText("Ringed on the plot: rows");
  await expectSound(page);

  await page.reload();
  await expect(app.list("Kept")).toContainText("Formula for period");
});

test("a flip is told as a formula, and a formula is checked against the signs", async ({ page }) => {
  const app = await openTab(page, "saddle");
  await app.unfold("Where it flips, as a formula");
  await expect(app.list("The flip")).toContainText("f rises with x where x > 0", { timeout: 30_000 });
  await app.show("Knowledge");
  await app.button("Search").click();
  await app.done();
  await app.front.first().click();
  await app.show("Knowledge");
  await app.unfold("The formula against the data's directions");
  await expect(app.list("Agreement").first()).toContainText("disagrees with the data");
  await expect(app.tab).toContainText("Ringed on the plot: rows");
});

test("recurring terms become a column, and the loop runs unattended", async ({ page }) => {
  const app = await openTab(page, "gravity");
  await app.show("Knowledge");
  await app.unfold("Recurring terms");
  await app.button("Repeat, then search with what recurs").click();
  await expect(app.findings).toContainText(/Knowledge in use: leaves out "z1"; \d terms/, {
    timeout: 30_000,
  });
  await app.show("Knowledge");
  const first = app.list("Recurring terms").first();
  await expect(first).toContainText("On 5 of 5 fronts");
  // The tab's history takes in changes a few times a second.
  await page.waitForFunction(
    () => /"tab":"knowledge"/.test(history.state.head) && /"terms":\["/.test(history.state.head),
  );
  await page.reload();
  await expect(first).toContainText("On 5 of 5 fronts");
  // Every part of the law recurs on every front, so any of them may come first.
  const law = app.list("Recurring terms").filter({ has: page.getByRole("math", { name: /m1.*r/ }) });
  await law.first().getByRole("button", { name: "Make a column" }).click();
  await expect(app.tab.getByLabel(/^Direction of .*m1.*r/)).toBeVisible();
  await expectSound(page);
});

test("a domain outlives its table, and travels as a file", async ({ page }) => {
  const app = await openTab(page);
  await app.show("Knowledge");
  await app.choose("Direction of length", "Rises");
  await app.enter("Add term", "sqrt(lenght)");
  await expect(app.tab.getByRole("alert")).toContainText("lenght");
  await app.enter("Add term", "sqrt(length)");
  await app.button("Save as a domain").click();
  await app.enter("Create domain", "<b>Swings</b>");
  await expect(page.getByText('Saved to the domain "<b>Swings</b>"')).toBeVisible();
  await app.enter("Add note", "In meters.");
  await app.button("Promote").click();
  await app.button("Add to this").click();
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.reload();
  await app.done();
  const rows = Array.from({ length: 40 }, (_, row) => `${row + 1.5},${2 * Math.sqrt(row + 1.5)}`);
  await openFile(page, "other.csv", ["L,T", ...rows].join("\n"));
  await expect(page.getByLabel("Direction of length")).toBeHidden();
  await app.show("Knowledge");
  await app.unfold("Domains, for other tables");
  await app.button("Apply").click();
  await expect(page.getByRole("dialog")).toContainText('No input matches "length"');
  await app.choose("length is", "L");
  await expectSound(page);
  await app.button("Apply to this table").click();
  await expect(page.getByLabel("Direction of L")).toHaveValue("Rises");
  await expect(app.list("Kept")).toContainText("In meters.");

  const file = JSON.parse(await downloaded(page, app.button("Export")));
  expect(file.domains[0]).toMatchObject({ terms: ["sqrt(length)"], notes: ["In meters."] });
  const upload = (text) =>
    page
      .getByLabel("Import knowledge")
      .setInputFiles({ name: "k.json", mimeType: "", buffer: Buffer.from(text) });
  await upload(FIXTURE.slice(0, 900));
  await expect(app.tab.getByRole("alert")).toContainText("damaged");
  await upload(FIXTURE);
  await expect(app.tab).toContainText('Imported "Pendulums", "Survival", and 4 kept items.');
  await app.button("Delete").first().click();
  await expect(app.button("Apply")).toHaveCount(2);
  await app.button("Undo the deletion").click();
  await expect(app.button("Apply")).toHaveCount(3);
});
