// The page's parts, found as a user would find them: by role and label.

import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

export function workbench(page) {
  const results = page.getByRole("region", { name: "Results" });
  const status = results.getByRole("status").first();
  const button = (name) => page.getByRole("button", { name, exact: true });
  const done = () => expect(status).toHaveText(/^Done/, { timeout: 45_000 });
  return {
    results,
    status,
    button,
    done,
    plot: page.getByRole("region", { name: "Plot" }),
    lesson: page.getByRole("region", { name: "Lesson" }),
    findings: page.getByRole("tabpanel", { name: "Findings" }),
    rules: results.getByRole("list", { name: "Rules" }).getByRole("listitem"),
    formula: results.getByRole("group", { name: "Formula", exact: true }),
    front: results.getByRole("table", { name: "The front" }).getByRole("button"),

    async open(fragment = "") {
      await page.goto(`./${fragment}`);
      await done();
    },
    choose: (label, option) => page.getByLabel(label, { exact: true }).selectOption({ label: option }),
    unfold: (title) => page.locator("summary").getByText(title, { exact: true }).click(),
    async enter(label, value) {
      const field = page.getByLabel(label, { exact: true });
      await field.fill(String(value));
      await field.press("Enter");
    },
    /** The figure under "Training", "Test", "Baseline" or "Size". */
    async score(name) {
      const term = results.getByRole("term").filter({ hasText: name }).first();
      return parseFloat((await term.locator("+ dd").innerText()).replace("−", "-"));
    },
  };
}

/** What every view must be: free of axe's violations, of sideways scrolling and of stray values. */
export async function expectSound(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(" ")}`)).toEqual([]);
  await expectTidy(page);
}

export async function expectTidy(page) {
  await expect(page.locator("body")).not.toContainText(/\bNaN\b|\binf\b/, { useInnerText: true });
  const tooWide = await page.evaluate(() =>
    [...document.querySelectorAll("html, .setup, .stage, .panel, .lesson, dialog[open] .dialog-body")]
      .filter((box) => box.scrollWidth > box.clientWidth + 1)
      .map((box) => `${box.tagName}.${box.className}`),
  );
  expect(tooWide).toEqual([]);
}
