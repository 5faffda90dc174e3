import { readFileSync } from "node:fs";
import { expect } from "./support/index.js";
import { snippets } from "./support/manual.js";
import { test as base, writeFiles } from "./support/scratch.js";

const CARS = readFileSync("www/data/auto-mpg.csv", "utf8");
const RISING_CARS = `weight,year,mpg\n${Array.from({ length: 80 }, (_, n) => `${n},${(n * 7) % 11},${3 * n}`).join("\n")}`;
const [LESSON, OWN_TABLE, PLAIN_FRAME] = snippets("embedding", "html");
const SCRIPT = LESSON.split("\n")[0];

/** `blog(body)` opens a page of another origin, under a policy that allows only what the manual asks for. */
const test = base.extend({
  blog: ({ page, site, scratch, host }, use) =>
    use(async (body, files = {}) => {
      const { origin } = new URL(site.url);
      const policy = `default-src 'none'; script-src 'self' ${origin}; frame-src ${origin}; connect-src 'self'; style-src 'self'; img-src data:`;
      const head =
        '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><link rel="stylesheet" href="blog.css">';
      writeFiles(scratch, {
        "index.html": head + body.replaceAll("https://example.org/slopewise/", site.url),
        "blog.css": "body { max-width: 60rem; margin: auto } .gap { height: 4000px }",
        "cars.csv": CARS,
        ...files,
      });
      await page.goto((await host(scratch, { headers: { "content-security-policy": policy } })).url);
    }),
});

const inside = (frame) => frame.contentFrame().locator("body");

test("the manual's three embeds each give their answer, and the host sets data and hears results", async ({
  page,
  blog,
  site,
}) => {
  await blog(
    `${LESSON}${OWN_TABLE}${PLAIN_FRAME}<button>Newer</button><output></output><script defer src="blog.js"></script>`,
    {
      "blog.js": snippets("embedding", "js")[0],
      "newer-cars.csv": RISING_CARS,
    },
  );
  const answers = [/period rises with length/i, /mpg falls with weight/i, /inside/];
  const frames = ["[lesson] iframe", "[target] iframe", "body > iframe"].map((frame) => page.locator(frame));
  for (const [index, answer] of answers.entries()) {
    const frame = frames[index];
    await frame.scrollIntoViewIfNeeded();
    await expect(inside(frame)).toContainText(answer);
  }
  await expect(inside(frames[2]).locator("math").first()).toBeVisible();
  await expect(page.locator("output")).toContainText(/mpg falls with weight/i);

  await page.getByRole("button", { name: "Newer" }).click();
  await frames[1].scrollIntoViewIfNeeded();
  await expect(page.locator("output")).toContainText(/mpg rises with weight/i);
  expect(site.requests.filter((request) => request.includes("cars"))).toEqual([]);
});

test("an embed fits its content at any width, lets the page scroll, and stores nothing", async ({
  page,
  blog,
}) => {
  await blog(`${SCRIPT}${OWN_TABLE}<div class="gap"></div>`);
  const figure = inside(page.locator("iframe"));
  await expect(figure).toContainText(/mpg falls with weight/i);
  for (const width of [375, 1200]) {
    await page.setViewportSize({ width, height: 800 });
    const misfit = () =>
      figure.evaluate(
        (body) => Math.abs(body.offsetHeight - innerHeight) + Math.max(0, body.scrollWidth - innerWidth),
      );
    await expect.poll(misfit).toBeLessThanOrEqual(1);
  }
  await figure.locator("canvas").first().hover();
  await page.mouse.wheel(0, 300);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
  const stored = await figure.evaluate(async () => [
    await indexedDB.databases(),
    await caches.keys(),
    Object.keys(localStorage),
  ]);
  expect(stored).toEqual([[], [], []]);

  const opened = page.context().waitForEvent("page");
  await figure.getByRole("link", { name: "Open in Slopewise" }).click();
  await expect((await opened).locator("body")).toContainText(/mpg falls with weight/i);
});

test("an embed waits until it is in view, and rests when it leaves", async ({ page, blog }) => {
  await blog(`${SCRIPT}<div class="gap"></div><slopewise-figure example="moons"></slopewise-figure>`);
  const figure = page.locator("slopewise-figure");
  await page.waitForTimeout(500);
  expect(page.workers()).toHaveLength(0);
  await figure.scrollIntoViewIfNeeded();
  await expect.poll(() => page.workers().length).toBeGreaterThan(0);
  await page.evaluate(() => scrollTo(0, 0));
  // Longer than the search takes when it doesn't rest.
  await page.waitForTimeout(4500);
  expect(await figure.evaluate((element) => element.result)).toBeUndefined();
  await figure.scrollIntoViewIfNeeded();
  await expect.poll(() => figure.evaluate((element) => element.result?.front.length)).toBeGreaterThan(1);
});

test("messages from any other window are ignored", async ({ page, blog }) => {
  await blog(`${SCRIPT}${OWN_TABLE}${PLAIN_FRAME}`);
  const [figure, neighbor] = [inside(page.locator("[target] iframe")), inside(page.locator("body > iframe"))];
  await expect(figure).toContainText(/mpg falls with weight/i);
  await page.locator("body > iframe").scrollIntoViewIfNeeded();
  await neighbor.evaluate(() =>
    parent.postMessage({ slopewise: "result", result: { target: "other" } }, "*"),
  );
  await figure.evaluate((_, table) => {
    postMessage({ slopewise: "hello" }, "*");
    postMessage({ slopewise: "data", name: "other", file: new Blob([table]) }, "*");
  }, RISING_CARS);
  await page.locator("[target] iframe").scrollIntoViewIfNeeded();
  await page.waitForTimeout(1000);
  await expect(figure).toContainText(/mpg falls with weight/i);
  expect(await page.locator("slopewise-figure").evaluate((element) => element.result.target)).toBe("mpg");
});

test("an author's mistake is named in the figure", async ({ page, blog, problems }) => {
  for (const [attributes, cause] of [
    ['src="cars.csv" target="speed"', 'no column named "speed"'],
    ['src="lost.csv"', "lost.csv could not be loaded"],
    ['job="slopes"', "directions, formulas"],
  ]) {
    await blog(`${SCRIPT}<slopewise-figure ${attributes}></slopewise-figure>`);
    await expect(inside(page.locator("iframe")).getByRole("alert")).toContainText(cause);
  }
  expect(problems.splice(0)).toEqual([expect.stringContaining("404")]);
});

test("the dialog's snippet for an own table shows what its preview showed", async ({ page, blog }) => {
  await page.goto("./");
  await page
    .getByLabel("Open file")
    .setInputFiles({ name: "rising.csv", mimeType: "text/csv", buffer: Buffer.from(RISING_CARS) });
  await expect(page.locator("body")).toContainText(/mpg rises with weight/i);
  await page.getByRole("button", { name: "Embed" }).click();
  const dialog = page.getByRole("dialog", { name: "Embed this view" });
  await dialog.getByRole("radio", { name: "Dark" }).check();
  await expect(inside(dialog.locator("iframe"))).toContainText(/mpg rises with weight/i);
  await blog(await dialog.getByLabel("Snippet", { exact: true }).inputValue(), { "rising.csv": RISING_CARS });
  await expect(inside(page.locator("iframe"))).toContainText(/mpg rises with weight/i);
  await expect(page.locator("iframe").contentFrame().locator("html")).toHaveClass(/dark/);
});
