// The plots, checked through their text equivalents and their pixels.

import { readFileSync } from "node:fs";
import { expect, test } from "./support/index.js";
import { expectSound, workbench } from "./support/workbench.js";

async function openStage(page, example) {
  const app = workbench(page);
  await app.open();
  if (example) await page.getByLabel("Example").selectOption(example);
  const figure = app.plot.getByRole("figure").first();
  const canvas = figure.getByRole("img");
  return {
    ...app,
    figure,
    canvas,
    caption: figure.locator("figcaption"),
    view: (name) => app.plot.getByRole("radio", { name, exact: true }).check(),
    pixels: () => canvas.evaluate((element) => element.toDataURL()),
    /** A place on the page, by its shares of the canvas's width and height. */
    async place(across, down) {
      const { x, y, width, height } = await canvas.boundingBox();
      return [x + across * width, y + down * height];
    },
  };
}

test("a row shows why it has its sign, and a leaf lights its rows", async ({ page }) => {
  const stage = await openStage(page, "saddle");
  await expect(stage.caption).toContainText(/1,000 rows .* wrong against the true derivative \d+/);
  await stage.choose("Method", "Tube Regression");
  await stage.done();
  await page.mouse.move(...(await stage.place(0.8, 0.5)));
  await expect(stage.figure.getByText(/^Row \d+\s+x: .*Slope: .*\(rises\)/s)).toBeVisible();
  await page.mouse.click(...(await stage.place(0.8, 0.5)));
  await expect(
    stage.plot.getByText(/^The slope of f along x at row \d+, shown with 3\d rows/),
  ).toBeAttached();
  await expect(stage.plot.getByText(/Highlighted: Where x > .*rises/)).toBeAttached();
  await expectSound(page);

  await stage.plot.getByRole("img", { name: "Tree of directions for x" }).press("n");
  await expect(stage.plot.getByText(/Highlighted: Where x ≤ .*falls/)).toBeAttached();
  await expect(stage.caption).toContainText(/highlighted (4[5-9]|5[0-5])\d/);
});

test("the keyboard picks rows and moves the view, and an idle plot draws nothing", async ({ page }) => {
  const stage = await openStage(page);
  await expect(stage.caption).toContainText("Rows by sign");
  await stage.canvas.press("n");
  await expect(stage.plot.getByText(/^Why, at row \d+/)).toBeVisible();
  await stage.canvas.press("Escape");
  await expect(stage.caption).not.toContainText("highlighted");
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const whole = await stage.pixels();
  for (const key of ["+", "ArrowLeft"]) {
    await stage.canvas.press(key);
    await expect.poll(stage.pixels).not.toBe(whole);
    await stage.figure.getByRole("button", { name: "Reset the view" }).click();
    await expect.poll(stage.pixels).toBe(whole);
  }
  const frames = await page.evaluate(async () => {
    let count = 0;
    window.requestAnimationFrame = () => ++count;
    await new Promise((resolve) => setTimeout(resolve, 500));
    return count;
  });
  expect(frames).toBe(0);
});

test("a function shows in every view, and a plot downloads as a slide", async ({ page }) => {
  const stage = await openStage(page, "saddle");
  await stage.view("Heat map");
  await expect(stage.caption).toContainText(/A heat map of f = x\^2 − y\^2, which runs from −1\d\d/);
  await stage.view("Surface");
  await expect(stage.caption).toContainText("Surface of f");
  const unturned = await stage.pixels();
  await stage.canvas.press("ArrowRight");
  await expect.poll(stage.pixels).not.toBe(unturned);

  const download = page.waitForEvent("download");
  await stage.figure.getByRole("button", { name: "Download as PNG" }).click();
  const png = readFileSync(await (await download).path());
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([
    "PNG",
    1920,
    1080,
  ]);

  await stage.view("Methods");
  await expect(stage.plot.getByText(/wrong against the true derivative/)).toHaveCount(4);
  await stage.view("Learning curves");
  await expect(stage.caption).toContainText(/Tube Regression: .* 9\d\.\d% at 2,000 rows/);
});

test("a formula's map says where the other inputs are held, and the chart picks formulas", async ({
  page,
}) => {
  const stage = await openStage(page, "gravity");
  await expect(stage.canvas).toHaveAccessibleName(/^force ≈ /);
  await stage.done();
  await stage.choose("Across", "r");
  await stage.choose("Up", "force");
  await stage.plot.getByRole("slider", { name: "m1" }).fill("2");
  await expect(stage.caption).toContainText("The formula is shown at m1 = 2, m2 = ");
  await stage.view("Fit");
  await expect(stage.plot.getByRole("img", { name: /^Residuals of force/ })).toBeVisible();
  await stage.view("Tree");
  await stage.results.getByRole("img", { name: "Score against size" }).press("n");
  await expect(stage.caption).toContainText(/as a tree of 1 node\b/);
});

test("painted classes get a boundary, and a stroke is one step to undo", async ({ page }) => {
  const stage = await openStage(page);
  await stage.button("Paint").click();
  const stroke = async (brush, across) => {
    await stage.view(brush);
    await page.mouse.move(...(await stage.place(across, 0.3)));
    await page.mouse.down();
    await page.mouse.move(...(await stage.place(across, 0.7)), { steps: 9 });
    await page.mouse.up();
  };
  await stroke("Class A", 0.3);
  await stroke("Class B", 0.8);
  await expect(stage.caption).toContainText(/^60 rows .* Misclassified: 0 rows/);
  await stage.button("Undo").click();
  await expect(stage.caption).toContainText(/^30 rows/);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 667 }, deviceScaleFactor: 3, hasTouch: true });

  test("a plot is sharp, takes taps, and lets the page scroll", async ({ page }) => {
    const stage = await openStage(page);
    await stage.canvas.tap();
    await expect(stage.plot.getByText(/^Why, at row \d+/)).toBeVisible();
    const density = await stage.canvas.evaluate(
      (canvas) => canvas.width / canvas.getBoundingClientRect().width,
    );
    expect(density).toBeCloseTo(3, 1);
    await expect(stage.canvas).toHaveCSS("touch-action", "pan-y");

    await stage.canvas.hover();
    const before = await page.evaluate(() => scrollY);
    await page.mouse.wheel(0, 100);
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(before);
  });
});
