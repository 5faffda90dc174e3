import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeServiceWorker } from "../../scripts/site/offline.js";
import { expect } from "./support/index.js";
import { test } from "./support/scratch.js";

test.use({ serviceWorkers: "allow" });

const A_YEAR = { "cache-control": "public, max-age=31536000" };
const ANSWER = /period rises with length/i;

async function visit(page, url) {
  await page.goto(url);
  await expect(page.locator("body")).toContainText(ANSWER);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
}

/** A copy of the site in which every script and module has another name, as after a change to the code. */
async function nextBuild(folder) {
  cpSync("dist", folder, { recursive: true });
  const renamed = (text) =>
    text.replace(/\b(?<stem>(?:page|engine)-(?:\w+-)?)[0-9a-f]{4}(?=[0-9a-f]{8}\.)/g, "$<stem>0000");
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    if (/\.(js|html)$/.test(name)) writeFileSync(path, renamed(readFileSync(path, "utf8")));
    renameSync(path, join(folder, renamed(name)));
  }
  await writeServiceWorker(folder);
  return folder;
}

test("after one visit, both jobs and the lessons work with the server gone", async ({ page, host }) => {
  const site = await host("dist", { headers: { "cache-control": "no-store" } });
  await visit(page, site.url);
  site.close();
  await page.reload();
  await expect(page.locator("body")).toContainText(ANSWER);
  await page.goto(`${site.url}#lesson=ellipse`);
  await expect(page.getByRole("region", { name: "Lesson" })).toContainText("Step 1");
  await expect(page.locator(".results math").first()).toBeVisible();
});

test("a new build is picked up under long cache times, with its own workers", async ({
  page,
  host,
  scratch,
}) => {
  const site = await host("dist", { headers: A_YEAR });
  await visit(page, site.url);
  const stores = () => page.evaluate(async () => (await caches.keys()).length);
  site.root = await nextBuild(scratch);

  const runsTheNewBuild = async () => {
    await page.goto("about:blank");
    await visit(page, site.url);
    await expect(page.locator("script[src]")).toHaveAttribute("src", /^page-0000/);
    await expect.poll(() => page.workers().length).toBeGreaterThan(0);
    for (const worker of page.workers()) expect(worker.url()).toContain("/engine-0000");
  };
  await runsTheNewBuild();
  await expect.poll(stores).toBe(2);
  await expect
    .poll(() =>
      page.evaluate(async () => {
        const { installing, waiting, active } = await navigator.serviceWorker.ready;
        return !installing && !waiting && active.state;
      }),
    )
    .toBe("activated");
  site.close();
  await runsTheNewBuild();
});
