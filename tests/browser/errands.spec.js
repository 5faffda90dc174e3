// Whole errands, as a newcomer would run them.

import { readFile } from "node:fs/promises";
import { expect, test } from "./support/index.js";
import { downloaded } from "./support/tables.js";
import { expectSound, workbench } from "./support/workbench.js";

const PAPER = "age - 71/nodes - 41.35";

async function typeFormula(app, page, formula) {
  await page.getByRole("tab", { name: "Reasoning" }).click();
  await app.results.getByRole("textbox", { name: "Formula" }).fill(formula);
  await page.keyboard.press("Enter");
}

// The generated sheet has titles above its header, an empty column A, dates, notes and a row of averages.
test("a lab workbook gives a formula for its own cells", async ({ page }) => {
  const app = workbench(page);
  await app.open();
  await page.getByLabel("Open file").setInputFiles("tests/fixtures/flow.xlsx");
  await expect(page.getByLabel("Target")).toHaveValue("Flow (mL/min)");
  await expect(page.getByText("72 rows, 8 columns.")).toBeVisible();
  await expect(page.getByRole("checkbox", { name: "Run", exact: true })).not.toBeChecked();
  await app.choose("Across", "Date");
  await expect(app.plot).toContainText("Date from 2026-03-02 to 2026-05-12 across");

  await page.getByRole("radio", { name: "Formulas" }).check();
  await typeFormula(app, page, "236*`Radius (mm)`^4");
  await page.getByRole("tab", { name: "Findings" }).click();
  await app.button("Export").click();
  const exported = page.getByRole("group", { name: "Exported formula" });
  await expect(exported).toHaveText("=IF(AND(ISNUMBER(D5)),236*POWER(D5,4),NA())");
  await app.enter("First cell of data", "A2");
  await expect(exported).toContainText("POWER(C2,4)");
  await expectSound(page);
  await app.button("Close").click();

  await app.button("Table and columns").click();
  expect(await downloaded(page, app.button("Download CSV"))).toContain("\n1,2026-03-02,0.5,");
});

test("a report on a medical table has the rule, its errors and what was kept", async ({ page, context }) => {
  const app = workbench(page);
  await app.open();
  await page.getByLabel("Example").selectOption("haberman");
  await expect(app.formula).toBeVisible();
  await typeFormula(app, page, PAPER);
  await app.results.getByRole("list", { name: "Statements" }).getByRole("button").first().click();
  await app.button("Share").click();
  const report = await context.newPage();
  await report.setContent(await downloaded(page, app.button("Download report")));
  await expect(report.getByRole("main")).toContainText(
    /As a rule.*age > 71\/nodes \+ 41\.35.*Kept.*age is under 42\.71/s,
  );
  await expect(report.getByRole("row", { name: /^Sensitivity \d+\.\d% \d+\.\d%/ })).toBeVisible();
});

test("the four methods download as one slide", async ({ page }) => {
  const app = workbench(page);
  await app.open();
  await app.plot.getByRole("radio", { name: "Methods" }).check();
  await expect(app.plot.getByText(/Rows by sign/)).toHaveCount(4);
  await expectSound(page);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    app.button("Download as PNG").click(),
  ]);
  expect(download.suggestedFilename()).toBe("How-period-changes-with-angle-by-four-methods.png");
  expect((await readFile(await download.path())).readUInt32BE(16)).toBe(1920);
});
