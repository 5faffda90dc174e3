// Bringing a table in, looking at it and changing it.

import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./support/index.js";
import { downloaded, openApp, openFile, rising } from "./support/tables.js";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const findings = (page) => page.getByRole("tabpanel");

async function openTable(page) {
  await page.getByRole("button", { name: "Table and columns" }).click();
  return page.getByRole("dialog", { name: "Table", exact: true });
}

test("the API reads text, bytes and workbooks, and names what is ambiguous", async ({ api }) => {
  const results = await api.evaluate(async () => {
    const { readTable, writeTable, sampleFunction } = window.slopewise;
    const cells = (table) => table.columns.map(({ name, values }) => [name, ...values]);
    const attempt = (source, options) => readTable(source, options).then(cells, (error) => error.message);
    const western = Uint8Array.from("größe,x\né,1", (letter) => letter.charCodeAt(0));
    return {
      messy: await attempt(new Blob(["Title\n\nx;kind\n1.234,5;a\nNA;\n2;b"])),
      asked: await attempt("x\ty\n1,234\t1"),
      told: await attempt("x\ty\n1,234\t1", { decimal: "," }),
      coded: await attempt(western),
      decoded: await attempt(western, { encoding: "windows-1252" }),
      empty: await attempt(""),
      wrong: await attempt(42),
      labels: await writeTable(await readTable(new TextEncoder().encode("who,n\n𝑥é,1\nBo,2\n,3").buffer)),
      written: await writeTable(await readTable("=SUM(A1),y\n@a,-1")),
      sampled: cells(await sampleFunction("2 * x", { rows: 1, ranges: { x: [3, 3.001] } })),
    };
  });
  expect(results).toEqual({
    messy: [
      ["x", 1234.5, NaN, 2],
      ["kind", "a", null, "b"],
    ],
    asked: expect.stringMatching(/"1,234" on line 2 .* \{"decimal":","\} for 1.234/),
    told: [
      ["x", 1.234],
      ["y", 1],
    ],
    coded: expect.stringContaining('{"encoding":"windows-1252"}'),
    decoded: [
      ["größe", "é"],
      ["x", 1],
    ],
    empty: expect.stringContaining("empty"),
    wrong: expect.stringContaining("must be a string"),
    labels: "who,n\n𝑥é,1\nBo,2\n,3\n",
    written: `"'=SUM(A1)",y\n"'@a",-1\n`,
    sampled: [
      ["x", expect.closeTo(3)],
      ["f", expect.closeTo(6)],
    ],
  });
});

test("a paste on the first screen gives an answer, and so does a drop", async ({ page }) => {
  await openApp(page);
  await page.evaluate(
    (text) => navigator.clipboard.writeText(text),
    rising("dose", "effect").replaceAll(",", "\t"),
  );
  await page.keyboard.press("ControlOrMeta+v");
  await expect(findings(page)).toContainText(/effect rises with dose/i);

  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const data = new DataTransfer();
      data.items.add(new File([text], "dropped.csv"));
      return data;
    },
    rising("rain", "yield"),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(findings(page)).toContainText(/yield rises with rain/i);
});

test("a file that can't be read changes nothing, and an ambiguous one is asked about", async ({ page }) => {
  await openApp(page);
  await openFile(page, "empty.csv", "");
  await expect(page.getByRole("alert")).toContainText("empty.csv: The file is empty");
  await expect(page.getByLabel("Target")).toHaveValue("period");

  await openFile(page, "dates.csv", "day;cost\n03/04/2026;1,234\n05/06/2026;2,500");
  await page.getByRole("button", { name: "2026-03-04 (month first)" }).click();
  await page.getByRole("button", { name: "1.234 (a decimal comma)" }).click();
  await expect(page.getByLabel("Target")).toHaveValue("cost");
  const table = await openTable(page);
  await table.getByLabel("Rows", { exact: true }).check();
  await expect(table.getByRole("row", { name: "2 2026-05-06 2.5" })).toBeVisible();
});

test("a workbook's sheet can be chosen, and its bad cell is pointed at", async ({ page }) => {
  await openApp(page);
  await page.getByLabel("Open file").setInputFiles("tests/fixtures/trial.xlsx");
  await expect(page.getByText('"spilled" on line 5')).toBeVisible();
  await page.getByLabel("Sheet").selectOption("Other");
  await expect(page.getByLabel("Target")).toHaveValue("v");
});

test("the preview changes kinds and roles, and adds a computed column", async ({ page }) => {
  const rows = Array.from(
    { length: 40 },
    (_, row) => `${row},${row % 9 ? row : ""},${row % 3},${+(row > 20)}`,
  );
  await openApp(page);
  await openFile(page, "trial.csv", ["id,dose,site,cured", ...rows].join("\n"));
  await page.getByRole("button", { name: "Treat as two classes" }).click();
  await expect(page.getByLabel("Class of interest")).toHaveValue("1");

  const table = await openTable(page);
  await expect(table.getByLabel("Role of id")).toHaveValue("unused");
  await expect(table.getByRole("row", { name: /^id/ })).toContainText("identifies the rows");
  await expect(table.getByRole("row", { name: /^dose/ }).getByRole("cell").last()).toHaveText("5");
  await table.getByLabel("Kind of site").selectOption("Category");
  await expect(table.getByRole("row", { name: /^site/ })).toContainText("0 (14), 1 (13), 2 (13)");

  await table.getByText("Add a computed column").click();
  await table.getByLabel("Name", { exact: true }).fill("double");
  await table.getByLabel("Formula", { exact: true }).fill("2 * dosage");
  await table.getByRole("button", { name: "Add column" }).click();
  await expect(table.getByRole("alert")).toContainText("dosage");
  await table.getByLabel("Formula", { exact: true }).fill("2 * dose");
  await page.keyboard.press("Enter");
  await table.getByLabel("Role of double").selectOption("Target");
  await expect(table.getByLabel("Role of cured")).toHaveValue("input");
  await table.getByText("How the file is read").click();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  const csv = await downloaded(page, table.getByRole("button", { name: "Download CSV" }));
  expect(csv.split("\n").slice(0, 3)).toEqual(["id,dose,site,cured,double", "0,,0,0,", "1,1,1,0,2"]);
});

test("a typed function is sampled, and any of its million rows can be shown", async ({ page }) => {
  const enter = async (label, text) => {
    await page.getByLabel(label, { exact: true }).and(page.getByRole("textbox")).fill(text);
    await page.keyboard.press("Enter");
  };
  await openApp(page);
  await page.getByRole("button", { name: "Function", exact: true }).click();
  await enter("Function to sample", "1 / (");
  await expect(page.getByRole("alert")).toBeVisible();
  await enter("Function to sample", "u^2");
  await enter("u to", "-1");
  await expect(findings(page)).toContainText(/f falls with u/i);

  await enter("Rows", "1000000");
  const table = await openTable(page);
  await table.getByLabel("Rows", { exact: true }).check();
  await enter("Go to row", "654321");
  await expect(table.getByRole("rowheader", { name: "654,321" })).toBeInViewport();
  await table.getByRole("group", { name: "Rows" }).press("End");
  await expect(table.getByRole("rowheader", { name: "1,000,000" })).toBeInViewport();
  expect(await table.getByRole("row").count()).toBeLessThan(20);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});
