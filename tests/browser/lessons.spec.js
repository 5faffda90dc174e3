// Walks every lesson from its link, and checks that each step shows what its text says it does.

import { readFileSync } from "node:fs";
import { expect, test } from "./support/index.js";
import { expectTidy, workbench } from "./support/workbench.js";

const says = (text) => (app) => expect(app.findings).toContainText(text);
const plots = (text) => (app) => expect(app.plot).toContainText(text);
const all =
  (...checks) =>
  async (app) => {
    for (const check of checks) await check(app);
  };
const scores = (name, least, most = 100) =>
  async function check(app) {
    await expect.poll(() => app.score(name)).toBeGreaterThanOrEqual(least);
    expect(await app.score(name)).toBeLessThanOrEqual(most);
  };
const turnsWithin = (distance) => async (app) => {
  await expect(app.rules).toHaveText([/falls with x/, /rises with x/]);
  const [, threshold] = (await app.rules.first().innerText()).match(/x ≤ ([-−\d.]+)/);
  expect(Math.abs(parseFloat(threshold.replace("−", "-")))).toBeLessThan(distance);
};
const getsWrong = (least, most) => async (app) => {
  const count = /wrong against the true derivative (\d+)/;
  await expect(app.plot).toContainText(count);
  const wrong = Number((await app.plot.textContent()).match(count)[1]);
  expect(wrong).toBeGreaterThanOrEqual(least);
  expect(wrong).toBeLessThanOrEqual(most);
};
const isInView = (name) => (app) => expect(app.plot.getByRole("radio", { name })).toBeChecked();
const comparesMethods = (app) =>
  expect(app.plot.getByText(/wrong against the true derivative/)).toHaveCount(4);
/** The training score less the test score, for the front's largest formula. */
const gapOfLargest = async (app) => {
  await app.front.last().click();
  await expect(app.front.last()).toHaveAttribute("aria-pressed", "true");
  return (await app.score("Training")) - (await app.score("Test"));
};

const STEPS = {
  pendulum: [
    says("period rises with length."),
    says("Q(○mass)"),
    (app) => expect(app.rules).toHaveText([/angle ≤ 0, period falls/, /angle > 0, period rises/]),
    says("Q(○mass, +length, −angle)"),
  ],
  methods: [
    turnsWithin(0.2),
    all(turnsWithin(0.5), plots("Why, at row 11")),
    turnsWithin(1),
    turnsWithin(0.5),
    comparesMethods,
  ],
  waves: [
    isInView("Heat map"),
    getsWrong(400, 800),
    comparesMethods,
    plots(/Tube Regression: .*% at 2,000 rows/),
  ],
  noise: [getsWrong(200, 500), turnsWithin(0.5), all(turnsWithin(0.2), says("f is steady with z1."))],
  category: [
    all(says("rises with x where s is off, and falls where s is on"), says("steady with z1")),
    (app) => expect(app.rules).toHaveCount(2),
    says("f rises with x."),
  ],
  robot: [
    says("area falls with distance."),
    all(says("area rises with angle"), says("area is steady with angle"), says("area falls with angle")),
    says("Q(−distance, ○angle)"),
  ],
  penguins: [
    says("bill_depth_mm falls with bill_length_mm"),
    says("bill_depth_mm rises with bill_length_mm."),
    says("bill_depth_mm rises with bill_length_mm."),
  ],
  ellipse: [
    scores("Training", 60, 72),
    all(scores("Training", 99), scores("Test", 96)),
    plots(/as a tree of \d+ nodes/),
    (app) => expect(app.results).toContainText(/ellipse/),
  ],
  spirals: [
    scores("Training", 50, 80),
    scores("Training", 65),
    all(scores("Test", 97), scores("Size", 1, 35)),
  ],
  haberman: [
    all(scores("Baseline", 73.5, 73.5), scores("Training", 75, 82)),
    all(scores("Training", 78.1, 78.1), scores("Size", 7, 7)),
    (app) => expect(app.results).toContainText("Where age is under 41.35, the class is survived"),
  ],
  overfitting: [
    scores("Test", 0.6, 0.9),
    async (app) => expect(await gapOfLargest(app)).toBeGreaterThan(0.08),
    async (app) => expect(await gapOfLargest(app)).toBeLessThan(0.05),
  ],
  law: [
    all(says("period rises with length."), says("period is steady with mass.")),
    (app) => expect(app.results.getByLabel("Direction of length")).toHaveValue(/\+|rises/i),
    async (app) => {
      await expect(app.front.filter({ hasText: /^2(\.\d+)?\*sqrt\(length\)$/ })).toHaveCount(1);
      await expect(app.front.filter({ hasText: "mass" })).toHaveCount(0);
    },
    scores("Test", 0.999, 1),
  ],
};

for (const [id, checks] of Object.entries(STEPS)) {
  test(`the ${id} lesson shows what it says`, async ({ page }) => {
    const app = workbench(page);
    await page.goto(`./#lesson=${id}`);
    for (const [index, check] of checks.entries()) {
      await expect(app.lesson).toContainText(`Step ${index + 1} of ${checks.length}`);
      await app.done();
      await test.step(`step ${index + 1}`, () => check(app));
      await expectTidy(page);
      await app.button(index + 1 < checks.length ? "Next step" : "Finish").click();
    }
    await expect(app.lesson).toBeHidden();
  });
}

test("the list has every lesson, and steps have links that Back and reload follow", async ({ page }) => {
  const app = workbench(page);
  await app.open();
  await app.button("Lessons").click();
  const links = page.getByRole("dialog", { name: "Lessons" }).getByRole("listitem").getByRole("link");
  await expect(links).toHaveCount(12);
  const fragments = await links.evaluateAll((links) => links.map((link) => link.hash));
  expect(fragments).toEqual(Object.keys(STEPS).map((id) => `#lesson=${id}`));

  await links.first().click();
  await app.button("Next step").click();
  await expect(page).toHaveURL(/#lesson=pendulum&step=2$/);
  await page.reload();
  await expect(app.lesson).toContainText("The mass doesn't matter");
  await page.goBack();
  await expect(app.lesson).toContainText("Step 1 of 4");
});

test("a link to no lesson says so, and the page still answers", async ({ page, problems }) => {
  await workbench(page).open("#lesson=missing");
  await expect(page.getByRole("alert")).toContainText('The lesson "missing" could not be loaded');
  expect(problems.splice(0)).toEqual([expect.stringContaining("404")]);
});

test("a teacher's file opens, and a faulty one is refused with its cause", async ({ page }) => {
  const app = workbench(page);
  const [, example] = readFileSync("docs/teaching.md", "utf8").match(/```json\n(.*?)```/s);
  const openFile = (text) =>
    page
      .getByLabel("Open a lesson file")
      .setInputFiles({ name: "mine.json", mimeType: "application/json", buffer: Buffer.from(text) });
  await app.open();
  await app.button("Lessons").click();
  await openFile(example.replace('"rows"', '"rose"'));
  await expect(page.getByRole("alert")).toContainText('Step 1 of this lesson sets "rose"');

  await openFile(example.replace("Down, then up", "<img src=x onerror=alert(1)>"));
  await expect(app.lesson.getByRole("heading")).toHaveText("<img src=x onerror=alert(1)>");
  await expect(app.rules).toHaveText([/x ≤ (2|1\.9\d*|2\.0\d*), f falls/, /f rises/]);
  await app.button("Next step").click();
  await app.done();
  expect(await app.score("Test")).toBe(1);

  await app.button("Lessons").click();
  const download = page.waitForEvent("download");
  await app.button("Start a lesson from this view").click();
  await openFile(readFileSync(await (await download).path(), "utf8"));
  await expect(app.lesson).toContainText("Step 1 of 1 · My lesson");
});
