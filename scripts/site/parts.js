// Splits a compiled module into the part that starts and the parts that are fetched on first use.
//
// That needs the linker's relocations, which wasm-bindgen drops, so it begins again from Cargo's output.

import { execFile } from "node:child_process";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { TARGET_FOLDER } from "./cargo.js";

const run = promisify(execFile);

export const IS_RELEASE = process.env.TRUNK_PROFILE === "release";

/** The folders of the Cargo profiles that `index.html` names, and what wasm-opt aims at. */
const MODULES = {
  engine: { folder: IS_RELEASE ? "release" : "debug", aim: "-O3" },
  page: { folder: IS_RELEASE ? "page" : "page-dev", aim: "-Oz" },
};
const FEATURES = ["simd", "bulk-memory", "nontrapping-float-to-int", "reference-types", "multivalue"];
/** Alike functions compress best side by side, and inlining would hide that they are alike. */
const FOR_GZIP = ["--skip-pass=inlining-optimizing", "--reorder-functions-by-name"];

/**
 * @param {keyof typeof MODULES} name
 * @returns The folder that holds `NAME.js`, `NAME_bg.wasm` and the other parts, and the parts' file names.
 */
export async function split(name) {
  const built = join(TARGET_FOLDER, "wasm32-unknown-unknown", MODULES[name].folder);
  const folder = join(built, `${name}-parts`);
  const first = join(folder, `${name}.wasm`);
  await rm(folder, { recursive: true, force: true });
  await run("wasm-split-cli", [join(built, `${name}.wasm`), folder, "--out-name", name]);
  await run("wasm-bindgen", [
    first,
    "--out-dir",
    folder,
    "--target=web",
    "--keep-lld-exports",
    "--no-typescript",
  ]);
  await rm(first);
  const files = (await readdir(folder)).filter((file) => file.endsWith(".wasm"));
  const flags = [MODULES[name].aim, ...FOR_GZIP, ...FEATURES.map((feature) => `--enable-${feature}`)];
  for (const file of IS_RELEASE ? files : []) {
    await run("wasm-opt", [...flags, join(folder, file), "--output", join(folder, file)]);
  }
  return { folder, files };
}
