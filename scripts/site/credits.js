// Gathers the credits for the example data and for every library that the site ships.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { linkedCrates } from "./cargo.js";

/** @typedef {{ name: string, version: string, license: string, folder: string }} Library */

/** @returns {Library[]} */
function shippedLibraries() {
  const fromRust = linkedCrates().map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
  /** @param {string} folder */
  const manifest = (folder) => ({
    ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")),
    folder,
  });
  return [
    ...fromRust,
    ...Object.keys(manifest(".").dependencies).map((name) => manifest(join("node_modules", name))),
  ];
}

/** The credits page as Markdown, and the libraries' license notices as plain text. */
export function credits() {
  const libraries = shippedLibraries();
  /** @type {Map<string, string[]>} Many libraries share a notice word for word. */
  const holders = new Map();
  for (const { name, folder } of libraries) {
    const files = readdirSync(folder, { withFileTypes: true });
    for (const file of files.filter(
      (each) => each.isFile() && /^(licen[sc]e|copyright|notice)/i.test(each.name),
    )) {
      const notice = readFileSync(join(folder, file.name), "utf8").trim();
      holders.set(notice, [...(holders.get(notice) ?? []), name]);
    }
  }
  const data = readFileSync("www/data/CREDITS.md", "utf8");
  const page = `# Credits

${data.replace(/^#/gm, "##")}
## Libraries

Their license notices are in [licenses.txt](../licenses.txt).

| Library | Version | License |
|---|---|---|
${libraries.map(({ name, version, license }) => `| ${name} | ${version} | ${license} |`).join("\n")}
`;
  const notices = [...holders]
    .map(([notice, names]) => `==== ${names.join(", ")} ====\n\n${notice}\n\n`)
    .join("");
  return { page, notices };
}
