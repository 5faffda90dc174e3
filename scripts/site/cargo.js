// What Cargo knows of the project, as it is built for browsers.

import { execFileSync } from "node:child_process";

/** @typedef {{ name: string, version: string, license: string, description: string, manifest_path: string }} Crate */

const TARGET = "wasm32-unknown-unknown";

/** @param {string[]} args */
const cargo = (...args) =>
  execFileSync("cargo", [...args, "--all-features"], { encoding: "utf8", maxBuffer: 1 << 28 });

/** @type {{ packages: Crate[], target_directory: string }} */
const metadata = JSON.parse(cargo("metadata", "--format-version=1", `--filter-platform=${TARGET}`));

export const { packages: CRATES, target_directory: TARGET_FOLDER } = metadata;

/** The crates whose code is in the site, apart from our own. */
export function linkedCrates() {
  const tree = cargo("tree", `--target=${TARGET}`, "--edges=normal,no-proc-macro", "--prefix=none");
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  return CRATES.filter(({ name, version }) => name !== "slopewise" && linked.has(`${name} v${version}`));
}
