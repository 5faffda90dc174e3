// Turns the Markdown manual into pages of the site.

import { Marked } from "marked";
import { cp, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { bundle } from "./bundle.js";

/** @param {string} text */
const escaped = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** The anchor that code hosts give a heading, so that the same links work in both places. */
const anchorOf = (/** @type {string} */ heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} -]/gu, "")
    .replaceAll(" ", "-");

const markdown = new Marked({
  walkTokens(token) {
    if (token.type !== "link" || /^\w+:/.test(token.href)) return;
    token.href = token.href.replace(/^[^#]*\.md/, (/** @type {string} */ path) => pageOf(path));
  },
  renderer: {
    heading({ tokens, depth, text }) {
      return `<h${depth} id="${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
    },
  },
});

/** @param {string} path */
const pageOf = (path) => `${basename(path, ".md").toLowerCase()}.html`;

/**
 * @param {string} site
 * @param {string} credits The text of the credits page.
 */
export async function writeManual(site, credits) {
  const folder = join(site, "docs");
  await mkdir(folder, { recursive: true });
  const files = await readdir("docs");
  const sources = [
    ...files.filter((file) => file.endsWith(".md")).map((file) => join("docs", file)),
    "CHANGELOG.md",
  ];
  for (const source of sources)
    await writeFile(join(folder, pageOf(source)), page(await readFile(source, "utf8")));
  await writeFile(join(folder, "credits.html"), page(credits));
  await writeFile(join(folder, "manual.css"), await bundle("www/styles/manual.css"));
  for (const picture of files.filter((file) => file.endsWith(".png"))) {
    await cp(join("docs", picture), join(folder, picture));
  }
}

/** @param {string} text */
function page(text) {
  const title = /^# (.*)/m.exec(text)?.[1] ?? "Manual";
  // What scrolls sideways must be reachable by keyboard.
  const body = markdown.parse(text, { async: false }).replace(/<(pre|table)>/g, '<$1 tabindex="0">');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'self'; img-src 'self'">
<title>${escaped(title)} · Slopewise</title>
<link rel="icon" href="../icon.svg">
<link rel="stylesheet" href="manual.css">
<nav><a href="../">Open Slopewise</a> <a href="index.html">Manual</a></nav>
<main>
${body}</main>
</html>
`;
}
