import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { kilobytesServed, total } from "./support/download.js";
import { expect } from "./support/index.js";
import { test } from "./support/scratch.js";
import { workbench } from "./support/workbench.js";

test("the first view downloads at most 700 kB gzipped, workers included", async ({ page, host }) => {
  const site = await host("dist");
  await page.goto(site.url);
  await workbench(page).done();
  await expect(page.getByRole("img", { name: "How period changes with angle" })).toBeVisible();
  await page.waitForLoadState("networkidle");
  const served = kilobytesServed(site);
  expect([...served.keys()].filter((file) => file.endsWith(".wasm"))).toHaveLength(2);
  expect(total(served)).toBeLessThanOrEqual(700);
});

test("changes made while the rest of the page is on its way are all kept", async ({ page }) => {
  const app = workbench(page);
  let allow;
  const allowed = new Promise((resolve) => (allow = resolve));
  await page.route(/page-split/, (route) => allowed.then(() => route.continue()));
  await app.open();
  await app.choose("Target", "length");
  await page.getByRole("radio", { name: "Formulas" }).check();
  allow();
  await expect(app.formula).toBeVisible();
  await expect(page).toHaveURL(/#work=/);
  await app.done();
  await page.reload();
  await expect(page.getByLabel("Target", { exact: true })).toHaveValue("length");
  await expect(app.formula).toBeVisible();
});

for (const part of ["page-split", "engine-split"]) {
  test(`a file named ${part} that can't be fetched is reported, and is fetched on the next try`, async ({
    page,
    problems,
    host,
    scratch,
  }) => {
    const app = workbench(page);
    cpSync("dist", scratch, { recursive: true });
    for (const file of readdirSync(scratch)) if (file.startsWith(part)) rmSync(join(scratch, file));
    const site = await host(scratch);
    await page.goto(site.url);
    await app.done();
    await page.getByRole("radio", { name: "Formulas" }).check();
    await expect(page.getByRole("alert").first()).toContainText("could not be loaded");
    // Each worker fetches for itself, and one may still be failing.
    await page.waitForTimeout(1500);
    site.root = "dist";
    await app.button(part === "page-split" ? "Try again" : "Run again").click();
    await expect(app.formula).toBeVisible();
    await expect(page.getByRole("alert")).toHaveCount(0);
    expect(
      problems.splice(0).filter((problem) => !/Failed to load|WebAssembly\.instantiate/.test(problem)),
    ).toEqual([]);
  });
}
