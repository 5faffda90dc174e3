// Keeping and sharing work.

import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./support/index.js";
import { downloaded, openApp, openFile, rising } from "./support/tables.js";

const target = (page) => page.getByLabel("Target", { exact: true });
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const findings = (page) => page.getByRole("tabpanel");

async function openOwn(page, name, input = "x") {
  await openFile(page, `${name}.csv`, rising(input, name));
  await expect(target(page)).toHaveValue(name);
}

/** Waits until the list of saved work has these names, the newest first. */
async function expectSaved(page, names) {
  await expect(async () => {
    await page.keyboard.press("Escape");
    await press(page, "Saved");
    const items = page.getByRole("dialog").getByRole("listitem").locator("strong");
    await expect(items).toHaveText(names, { timeout: 1000 });
  }).toPass();
  await page.keyboard.press("Escape");
}

async function search(page) {
  await page.getByRole("radio", { name: "Formulas" }).check();
  await expect(page.getByText(/^Done in/)).toBeVisible();
}

test("work survives a reload and a closed tab, with its results", async ({ page, context }) => {
  await openApp(page);
  await openOwn(page, "harvest");
  await search(page);
  const found = await findings(page).innerText();
  await expectSaved(page, ["harvest.csv"]);
  await page.reload();
  await expect(findings(page)).toHaveText(found, { useInnerText: true });

  const later = await context.newPage();
  await page.close();
  await openApp(later);
  await expect(findings(later)).toHaveText(found, { useInnerText: true });
  await expectSaved(later, ["harvest.csv"]);
});

test("the last change before a reload or a close is kept, however late", async ({ page, context }) => {
  const chooseAndLeave = (value, leave) =>
    target(page).evaluate(
      (select, [value, leave]) => {
        // As in a closing tab, no transaction will finish.
        const stalled = new Proxy({}, { get: () => () => ({}) });
        IDBDatabase.prototype.transaction = () => ({ objectStore: () => stalled });
        select.value = value;
        select.dispatchEvent(new Event("change", { bubbles: true }));
        if (leave) location.reload();
      },
      [value, leave],
    );
  await openApp(page);
  await openOwn(page, "harvest");
  await expectSaved(page, ["harvest.csv"]);
  await Promise.all([page.waitForEvent("load"), chooseAndLeave("x", true)]);
  await expect(target(page)).toHaveValue("x");

  const later = await context.newPage();
  await chooseAndLeave("harvest", false);
  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
  await openApp(later);
  await expect(target(later)).toHaveValue("harvest");
  await expectSaved(later, ["harvest.csv"]);
});

test("two tabs keep their own work, even when they began from the same", async ({ page, context }) => {
  await openApp(page);
  await openOwn(page, "harvest");
  await expectSaved(page, ["harvest.csv"]);
  const other = await context.newPage();
  await openApp(other);
  await target(other).selectOption("x");
  await page.getByRole("radio", { name: "Formulas" }).check();
  await expectSaved(page, ["harvest.csv", "harvest.csv"]);

  await Promise.all([page.reload(), other.reload()]);
  await expect(target(page)).toHaveValue("harvest");
  await expect(page.getByRole("radio", { name: "Formulas" })).toBeChecked();
  await expect(target(other)).toHaveValue("x");
});

test("Back and Forward walk between pieces of work, and a link replaces none", async ({ page }) => {
  await openApp(page);
  await target(page).selectOption("length");
  await expect(page).toHaveURL(/#work=/);
  await openOwn(page, "harvest");
  await expect(page).not.toHaveURL(/#/);
  await page.goBack();
  await expect(target(page)).toHaveValue("length");
  const link = page.url();
  await page.goForward();
  await expect(target(page)).toHaveValue("harvest");

  await page.goto(link);
  await expect(target(page)).toHaveValue("length");
  await expectSaved(page, ["harvest.csv", "A pendulum"]);
  await page.goto(link.slice(0, -40));
  await expect(page.getByRole("alert")).toContainText("link is damaged");
  await expect(target(page)).toHaveValue("length");
});

test("saved work can be opened and deleted", async ({ page }) => {
  await openApp(page);
  await openOwn(page, "first");
  await openOwn(page, "second");
  await expectSaved(page, ["second.csv", "first.csv"]);
  await press(page, "Saved");
  const first = page.getByRole("listitem").filter({ hasText: "first.csv" });
  await first.getByRole("button", { name: "Open" }).click();
  await expect(target(page)).toHaveValue("first");

  await press(page, "Saved");
  await first.getByRole("button", { name: "Delete" }).click();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await press(page, "Delete for good");
  await expect(first).toBeHidden();
  await press(page, "Delete all");
  await press(page, "Delete all for good");
  await expect(page.getByText("Nothing is stored")).toBeVisible();
  await page.reload();
  await expect(target(page)).toHaveValue("period");
});

for (const [said, method, error] of [
  ["storage is full", "IDBObjectStore.put", "QuotaExceededError"],
  ["blocks storage", "IDBFactory.open", "SecurityError"],
]) {
  test(`the page says aloud that saving fails with a ${error}`, async ({ page }) => {
    await page.addInitScript(
      ([[type, name], error]) => {
        window[type].prototype[name] = () => {
          throw new DOMException("", error);
        };
      },
      [method.split("."), error],
    );
    await openApp(page);
    await openOwn(page, "harvest");
    await expect(page.getByRole("alert")).toContainText(said);
    await expect(findings(page)).toContainText(/harvest rises with x/i);
  });
}

test("a project file opens whole, and a damaged or newer one changes nothing", async ({ page }) => {
  await openApp(page);
  await openOwn(page, "harvest");
  await search(page);
  const found = await findings(page).innerText();
  await press(page, "Share");
  const project = await downloaded(page, page.getByRole("button", { name: "Download project" }));
  await page.keyboard.press("Escape");
  await openOwn(page, "other");

  await openFile(page, "cut.slopewise", project.slice(0, -30));
  await expect(page.getByRole("alert")).toContainText("damaged");
  await openFile(page, "new.slopewise", project.replace('"version":1', '"version":7'));
  await expect(page.getByRole("alert")).toContainText("newer");
  await expect(target(page)).toHaveValue("other");
  await openFile(page, "renamed.txt", project);
  await expect(findings(page)).toHaveText(found, { useInnerText: true });
});

test("the user's data is in no request, and in a link only by their choice", async ({
  page,
  context,
  site,
}) => {
  const requests = [];
  context.on("request", (request) => requests.push(request));
  await openApp(page);
  await openOwn(page, "secret", "private");
  await search(page);
  await press(page, "Share");
  await expect(page.getByRole("textbox", { name: "Link" })).toBeHidden();
  await page.getByLabel("Put my table in the link").check();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  expect(page.url()).toBe(site.url);

  const visitor = await context.newPage();
  await openApp(visitor, link);
  await expect(visitor.getByText(/^Done in/)).toBeVisible();
  await expect(findings(visitor).getByRole("table").first()).toHaveText(
    await findings(page).getByRole("table").first().textContent(),
  );
  for (const request of requests.filter((request) => request.url().startsWith("http"))) {
    const sent = request.url().split("#")[0] + JSON.stringify(request.headers());
    expect([request.method(), request.postData()]).toEqual(["GET", null]);
    expect(sent).not.toMatch(/secret|private|work=/);
    expect(new URL(request.url()).search).toBe("");
  }
});

test("hostile names stay text in the page, the report and the CSV", async ({ page, context }) => {
  const [image, quit, sum] = ["<img src=x onerror=alert(1)>", '"); quit(', "=SUM(A1)"];
  const rows = Array.from({ length: 60 }, (_, row) => `${row},${row % 2 ? image : sum},${3 * row}`);
  await openApp(page);
  await openFile(page, `${image}.csv`, [`${image},"${quit.replace('"', '""')}",${sum}`, ...rows].join("\n"));
  await expect(findings(page)).toContainText(`${sum} rises with ${image}`);
  await search(page);
  await press(page, "Table and columns");
  await expect(page.getByRole("rowheader", { name: image })).toBeVisible();
  await expect(page.locator("img[src=x]")).toHaveCount(0);
  const csv = await downloaded(page, page.getByRole("button", { name: "Download with slopes and signs" }));
  expect(csv).toContain(`"'${sum}"`);
  expect(csv).not.toMatch(/(^|,)"?=/m);

  await page.keyboard.press("Escape");
  await press(page, "Share");
  const report = await context.newPage();
  await report.setContent(await downloaded(page, page.getByRole("button", { name: "Download report" })));
  await expect(report.getByRole("main")).toContainText(`${sum} rises with ${image}`);
  await expect(report.getByRole("row", { name: "seed 1" })).toBeVisible();
  await expect(report.locator("img[src^='data:image/png']").first()).toBeVisible();
  await expect(report.locator("img[src=x], script")).toHaveCount(0);
});
