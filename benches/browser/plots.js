// How fast plots are: the frame rate while panning, the longest block of the page's thread, and the time
// that each view takes to appear.

import { workbench } from "../../tests/browser/support/workbench.js";
import { longestTask, watchTasks } from "./support/blocking.js";

const ROWS = [1000, 100_000, 1_000_000];
const FRAMES = 60;
/** By job: each view, and what its text equivalent says once it is complete. */
const VIEWS = {
  Directions: {
    "Heat map": /A heat map/,
    Surface: /which runs/,
    Tree: /rises/,
    Methods: /(Rows by sign.*){4}/,
    "Learning curves": /Means over/,
    Rows: /true derivative/,
  },
  Formulas: { Fit: /^Fit of/, Surface: /which runs/, Tree: /as a tree/, Rows: /≈.*Held out/ },
};

/** Runs `act`, and gives its figure and the milliseconds of the longest task meanwhile. */
async function watched(page, act) {
  await page.evaluate(watchTasks);
  return [(await act()).toFixed(0), await longestTask(page)];
}

/** Drags once a frame, and gives the frames a second. */
function drag(canvas) {
  return canvas.evaluate(async (element, frames) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const send = (type, step) => {
      const [clientX, clientY] = [x + width / 2 + 30 * Math.sin(step / 3), y + height / 2 + step / 2];
      element.dispatchEvent(new PointerEvent(type, { clientX, clientY, isPrimary: true }));
    };
    send("pointerdown", 0);
    const start = performance.now();
    for (let step = 1; step <= frames; step++) {
      send("pointermove", step);
      await new Promise(requestAnimationFrame);
    }
    const rate = (1000 * frames) / (performance.now() - start);
    send("pointerup", frames);
    return rate;
  }, FRAMES);
}

/** Clicks a view, and gives the milliseconds until it is drawn. */
function show(radio, pattern) {
  return radio.evaluate(async (element, source) => {
    const start = performance.now();
    element.click();
    const captions = () => document.querySelectorAll(".plot:is(.main, .method) figcaption");
    const caption = () => Array.from(captions(), (caption) => caption.textContent).join(" ");
    do await new Promise(requestAnimationFrame);
    while (!new RegExp(source).test(caption()) && performance.now() - start < 60_000);
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - start;
  }, pattern.source);
}

export default async function ({ page, url, printTable }) {
  const app = workbench(page);
  const canvas = app.plot.getByRole("img").first();
  const radio = (name) => page.getByRole("radio", { name, exact: true });
  const [views, drags] = [[], []];
  await page.goto(url);
  await app.done();
  await page.getByLabel("Example").selectOption("saddle");
  await app.plot.getByText("true derivative").waitFor({ state: "attached" });
  const rowCount = page.getByRole("textbox", { name: "Rows", exact: true });
  if (!(await rowCount.isVisible())) await app.unfold("Function");
  for (const rows of ROWS) {
    for (const [job, patterns] of Object.entries(VIEWS)) {
      await radio(job).check();
      await rowCount.fill(`${rows}`);
      await rowCount.press("Enter");
      await app.plot.getByText(`${rows.toLocaleString("en")} rows with`).waitFor({ state: "attached" });
      await app.status.getByText(/^Done/).waitFor({ timeout: 90_000 });
      for (const [name, pattern] of Object.entries(patterns)) {
        const label = [rows.toLocaleString("en"), `${job}: ${name}`];
        views.push([...label, ...(await watched(page, () => show(radio(name), pattern)))]);
        if (name === "Rows" || (name === "Surface" && views.length < 4)) {
          drags.push([...label, ...(await watched(page, () => drag(canvas)))]);
          await canvas.press("0");
        }
      }
    }
  }
  printTable(["Rows", "Dragging", "Frames a second", "Longest block (ms)"], drags);
  printTable(["Rows", "View", "Drawn after (ms)", "Longest block (ms)"], views);
}
