// The main tasks, done as a user would do them.

import { expect, test } from "./support/index.js";
import { openFile } from "./support/tables.js";
import { expectSound, expectTidy, workbench } from "./support/workbench.js";

test("the page opens on an answer, and undo walks back through data and settings", async ({ page }) => {
  const app = workbench(page);
  await app.open();
  await expect(app.findings).toContainText("period rises with length.");

  await app.choose("Example", "Cars' fuel economy");
  await expect(app.findings).toContainText("mpg falls with weight");
  await app.choose("Method", "Tube Regression");
  await expect(app.status).toHaveText("Done: Tube Regression on 392 rows");

  await app.button("Undo").click();
  await expect(app.status).toHaveText("Done: Auto on 392 rows");
  await page.keyboard.press("Control+z");
  await expect(app.findings).toContainText("How period changes");
  await app.button("Redo").click();
  await expect(page.getByLabel("Target", { exact: true })).toHaveValue("mpg");
});

test("a search can be paused, stepped, stopped and continued, and keeps its front", async ({ page }) => {
  const app = workbench(page);
  await app.open();
  await app.choose("Example", "Two moons");
  await app.unfold("Time and seed");
  await app.enter("Seconds", 600);
  await expect(app.results).toContainText(/about \d+ min left/);

  await app.button("Pause").click();
  await expect(app.status).toHaveText("Paused");
  await app.button("Step").click();
  await expect(app.status).toHaveText("Paused");
  await app.button("Resume").click();
  await app.button("Stop").click();
  await expect(app.status).toHaveText("Stopped");

  await app.front.last().click();
  const best = await app.score("Training");
  expect(best).toBeGreaterThan(await app.score("Baseline"));
  const text = await app.front.last().getAttribute("title");
  await expect(app.formula.getByRole("math")).toHaveAccessibleName(text);

  await app.button("Continue").click();
  await expect(app.findings).toContainText("with seed 2");
  await app.button("Stop").click();
  await app.front.last().click();
  expect(await app.score("Training")).toBeGreaterThanOrEqual(best);
});

test("only the chosen formula is typeset, however many were shown before", async ({ page }) => {
  const app = workbench(page);
  await app.open("#lesson=haberman&step=2");
  await app.front.last().click();
  await app.front.first().click();
  await expect(app.formula.getByRole("math")).toHaveText(/^−?1$/);
});

test("three classes get a formula each, a joint score, and directions", async ({ page }) => {
  const app = workbench(page);
  await app.open();
  await app.choose("Example", "Three kinds of iris");
  await app.unfold("Time and seed");
  await app.enter("Evaluations", 30000);
  await app.done();
  await app.choose("Formula for", "virginica");
  await expect(app.formula).toContainText("species is “virginica” where");
  await expect(app.findings).toContainText(/Accuracy is (9\d\.\d|100)% on the training rows/);
  await expect(app.findings.getByRole("row", { name: /^Truly setosa/ }).first()).toBeVisible();
  await expectSound(page);

  await page.getByRole("radio", { name: "Directions" }).check();
  await expect(app.findings).toContainText("How the probability that species is setosa changes");
});

test("a result that arrives late never shows under newer data", async ({ page }) => {
  const app = workbench(page);
  await app.open();
  await page.evaluate(() => {
    window.mismatches = [];
    new MutationObserver(() => {
      const subject = document.querySelector(".headline")?.textContent;
      const target = document.querySelector('[aria-label="Columns"] select').value;
      if (subject && subject !== `How ${target} changes`) window.mismatches.push([subject, target]);
    }).observe(document.querySelector(".results"), { subtree: true, childList: true, characterData: true });
  });
  for (const example of ["The strength of concrete", "Cars' fuel economy", "A robot and a ball"]) {
    await app.choose("Example", example);
    await expect(app.status).not.toHaveText("Loading the data…");
  }
  await expect(app.findings).toContainText("area falls with distance.");
  expect(await page.evaluate(() => window.mismatches)).toEqual([]);
});

test("a crashed worker is replaced, and the work is kept", async ({ page }) => {
  await page.addInitScript(() => {
    window.workers = [];
    window.Worker = class extends Worker {
      constructor(...options) {
        super(...options);
        window.workers.push(this);
      }
    };
  });
  const crash = () =>
    page.evaluate(() =>
      window.workers.splice(0).forEach((worker) => worker.dispatchEvent(new ErrorEvent("error"))),
    );
  const app = workbench(page);
  await app.open();
  await app.choose("Example", "Two moons");
  await app.unfold("Time and seed");
  await app.enter("Seconds", 2);
  await expect(app.front.first()).toBeVisible();
  await crash();
  await app.done();
  expect(await app.score("Training")).toBeGreaterThan(80);
  await expect(page.getByLabel("Seconds")).toHaveValue("2");
});

/** By job: the folds to open, then each field with its lowest and highest value. */
const EXTREMES = {
  directions: {
    prepare: (app) => app.choose("Method", "Tube Regression"),
    folds: ["Tube settings", "Tree settings"],
    fields: [
      ["Rows in the tube", 3, 1000],
      ["Weight of the farthest row", 1e-9, 1],
      ["Threshold on p", 0.0001, 1],
      ["Most conditions in a rule", 1, 20],
      ["Fewest rows in a rule", 1, 1e6],
    ],
  },
  formulas: {
    prepare: (app) => app.choose("Example", "An ellipse"),
    folds: ["Time and seed", "Size and costs", "Scoring"],
    fields: [
      ["Evaluations", 1, 3000],
      ["Seconds", 0.05, 86400],
      ["Good enough score", 0, 1],
      ["Search seed", 0, 1e9],
      ["Largest size", 1, 200],
      ["Cost of ×", 1, 20],
      ["Test rows, in percent", 0, 90],
    ],
  },
};

for (const [job, { prepare, folds, fields }] of Object.entries(EXTREMES)) {
  test(`every setting of ${job} gives a result at both extremes, and a message past them`, async ({
    page,
  }) => {
    const app = workbench(page);
    await app.open();
    await prepare(app);
    for (const fold of folds) await app.unfold(fold);
    for (const [label, lowest, highest] of fields) {
      await app.enter(label, -1);
      await expect(page.getByRole("alert")).toContainText(/^Enter a/);
      for (const value of [lowest, highest]) {
        await app.enter(label, value);
        await expect(app.status, `${label}: ${value}`).toHaveText(/^Done/);
        await expect(page.getByRole("alert")).toBeHidden();
        await expectTidy(page);
      }
    }
    await expectSound(page);
  });
}

test("with no input the page says so, and goes on working", async ({ page }) => {
  const app = workbench(page);
  await app.open();
  const input = (name) => page.getByRole("group", { name: "Inputs" }).getByRole("checkbox", { name });
  for (const name of ["mass", "length", "angle"]) await input(name).uncheck();
  await expect(page.getByRole("alert")).toContainText('There is no input to explain "period"');
  await expectSound(page);
  await input("length").check();
  await expect(app.findings).toContainText("period rises with length.");
});

test("the keyboard alone reaches the examples, the rules, the tabs and the lessons", async ({ page }) => {
  const app = workbench(page);
  const tabTo = async (target, key = "Tab") => {
    for (
      let presses = 0;
      !(await target.evaluate((element) => element === document.activeElement));
      presses++
    ) {
      expect(presses).toBeLessThan(80);
      await page.keyboard.press(key);
    }
  };
  await app.open();
  await tabTo(app.button("Lessons"));
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog", { name: "Lessons" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(app.button("Lessons")).toBeFocused();

  await tabTo(page.getByLabel("Example"));
  await page.keyboard.press("ArrowDown");
  await expect(app.findings).toContainText("How f changes");
  await expect(page.getByLabel("Example")).toBeFocused();

  const rule = app.rules.first().getByRole("button");
  await tabTo(rule);
  await page.keyboard.press("Space");
  await expect(rule).toHaveAttribute("aria-pressed", "true");
  await tabTo(page.getByRole("tab", { name: "Findings" }), "Shift+Tab");
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("tabpanel", { name: "Knowledge" })).toBeVisible();
});

test("the theme is remembered, and presenter mode enlarges the type", async ({ page }) => {
  const app = workbench(page);
  const style = (property) =>
    page.evaluate((name) => getComputedStyle(document.documentElement)[name], property);
  await app.open();
  await app.button("Light or dark").click();
  await page.reload();
  await expect.poll(() => style("colorScheme")).toBe("dark");
  await app.button("Presenter mode").click();
  await expect.poll(async () => parseFloat(await style("fontSize"))).toBeGreaterThan(18);
  await app.done();
  await expectTidy(page);
});

const SCREENS = {
  "a phone, in the dark": { viewport: { width: 375, height: 700 }, colorScheme: "dark", hasTouch: true },
  "a laptop": { viewport: { width: 1280, height: 720 } },
};

for (const [screen, use] of Object.entries(SCREENS)) {
  test.describe(`on ${screen}`, () => {
    test.use(use);
    test("every view passes axe and fits its width", async ({ page }) => {
      const app = workbench(page);
      const press = (target) => (use.hasTouch ? target.tap() : target.click());
      const unfoldAll = () =>
        page.evaluate(() => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
      await app.open("#lesson=methods&step=4");
      await unfoldAll();
      await expectSound(page);
      for (const name of ["Lessons", "Table and columns", "Share", "Saved", "Embed"]) {
        await press(app.button(name));
        if (name === "Embed") {
          // The preview starts once it is in view.
          await page.locator("iframe").scrollIntoViewIfNeeded();
          await expect(page.frameLocator("iframe").getByRole("main")).toBeVisible();
        }
        await expectSound(page);
        await press(page.getByRole("dialog").getByRole("button", { name: "Close" }));
      }
      await app.open("#lesson=haberman&step=2");
      for (const name of ["Findings", "Reasoning", "Knowledge"]) {
        await press(page.getByRole("tab", { name }));
        await unfoldAll();
        await expectSound(page);
      }
    });
  });
}

test("the layout fits from a phone to a 4K projector, where the type grows with it", async ({ page }) => {
  const app = workbench(page);
  await app.open("#lesson=penguins&step=2");
  await app.button("Presenter mode").click();
  for (const [width, height] of [
    [375, 700],
    [800, 1100],
    [1100, 620],
    [1920, 1080],
    [3840, 2160],
  ]) {
    await page.setViewportSize({ width, height });
    await expectTidy(page);
  }
  expect((await app.button("Next step").boundingBox()).height).toBeGreaterThan(90);
});

test("a slip in the target is named beside the scores", async ({ page }) => {
  const app = workbench(page);
  await app.open();
  const rows = Array.from(
    { length: 40 },
    (_, row) => `${row + 0.5},${(3 * row + 20) * (row === 18 ? 10 : 1)}`,
  );
  await openFile(page, "slip.csv", ["dose,effect", ...rows].join("\n"));
  await expect(app.results).toContainText("How effect changes");
  await page.getByRole("radio", { name: "Formulas" }).check();
  await expect(app.findings).toContainText(/Row 19(, which is held out| is so far)/);
});
