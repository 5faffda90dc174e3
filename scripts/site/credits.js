// Gathers the credits for the example data and for every library that the site ships.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {{ name: string, version: string, license: string, folder: string }} Library */

const TARGET = "wasm32-unknown-unknown";

/** @param {string[]} args */
const cargo = (...args) =>
  execFileSync("cargo", [...args, "--all-features"], { encoding: "utf8", maxBuffer: 1 << 28 });

/** @returns {{ name: string, version: string, license: string, description: string, manifest_path: string }[]} */
export function crates() {
  return JSON.parse(cargo("metadata", "--format-version=1", `--filter-platform=${TARGET}`)).packages;
}

/**
 * @param {ReturnType<typeof crates>} all
 * @returns {Library[]}
 */
function shippedLibraries(all) {
  const tree = cargo("tree", `--target=${TARGET}`, "--edges=normal,no-proc-macro", "--prefix=none");
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  const fromRust = all
    .filter(({ name, version }) => name !== "slopewise" && linked.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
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

/**
 * @param {ReturnType<typeof crates>} all
 * @returns The credits page as Markdown, and the libraries' license notices as plain text.
 */
export function credits(all) {
  const libraries = shippedLibraries(all);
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
