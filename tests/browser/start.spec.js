import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "./support/index.js";
import { test, writeFiles } from "./support/scratch.js";

test("the page answers under its own strict policy", async ({ page }) => {
  await page.goto("./");
  await expect(page.locator("body")).toContainText(/period rises with length/i);
  const policy = await page.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute("content");
  expect(policy).toContain("default-src 'none'; script-src 'self' 'wasm-unsafe-eval';");
  expect(policy).not.toContain("unsafe-inline");
  await expect(page.locator("script:not([src])")).toHaveCount(0);
});

test("opened as a file, it asks for a server", async ({ page }) => {
  await page.goto(pathToFileURL(resolve("dist/index.html")).href);
  await expect(page.getByRole("alert")).toContainText("needs a web server");
});

test("without SIMD, it says so", async ({ page }) => {
  await page.addInitScript(() => (WebAssembly.validate = () => false));
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText("WebAssembly with SIMD");
});

test("in a sandbox that forbids workers, it says what to allow", async ({ page, site, scratch, host }) => {
  writeFiles(scratch, {
    "index.html": `<link rel="icon" href="data:,"><iframe sandbox="allow-scripts" src="${site.url}"></iframe>`,
  });
  await page.goto((await host(scratch)).url);
  await expect(page.frameLocator("iframe").getByRole("alert")).toContainText("allow-same-origin");
});
