import { expect, test } from "./support/index.js";

test("the page starts under its own strict policy", async ({ page }) => {
  await page.goto("./");
  await expect(page.locator("body")).toContainText("Slopewise");
  const policy = await page.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute("content");
  expect(policy).toContain("script-src 'self' 'wasm-unsafe-eval';");
  await expect(page.locator("script:not([src])")).toHaveCount(0);
});
