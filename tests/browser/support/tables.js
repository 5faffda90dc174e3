// Steps that the tests of tables and of saved work share.

import { expect } from "@playwright/test";
import { readFile } from "node:fs/promises";

/** Opens the app, and waits until it has a table. */
export async function openApp(page, address = "./") {
  await page.goto(address);
  await expect(page.getByRole("button", { name: "Table and columns" })).toBeEnabled();
}

export function openFile(page, name, text) {
  return page
    .getByLabel("Open file")
    .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

/** CSV in which the second column rises with the first. */
export function rising(input, target) {
  const rows = Array.from({ length: 60 }, (_, row) => `${row + 0.5},${3 * row + (row % 2)}`);
  return [`${input},${target}`, ...rows].join("\n");
}

/** The text of the file that pressing `button` downloads. */
export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFile(await download.path(), "utf8");
}
