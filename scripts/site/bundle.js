// Bundles the scripts and styles. Every file but the entry points that others link to is named by its content.

import { build } from "esbuild";
import { createHash } from "node:crypto";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";

/** @param {string | Uint8Array} content */
export function hashOf(content) {
  return createHash("sha256").update(content).digest("hex").slice(0, 12);
}

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} [options]
 */
export async function bundle(entry, options) {
  const common = {
    bundle: true,
    minify: true,
    write: false,
    target: "es2022",
    charset: "utf8",
    format: "esm",
  };
  const result = await build({ entryPoints: [entry], .../** @type {typeof options} */ (common), ...options });
  return result.outputFiles?.[0].text ?? "";
}

/**
 * @param {string} site The folder where Trunk left its modules.
 * @returns The names of the page's script and stylesheet.
 */
export async function bundleAll(site) {
  /** @type {(name: string, content: string | Uint8Array) => Promise<string>} */
  const emit = async (name, content) => {
    const hashed = name.replace(".", `-${hashOf(content)}.`);
    await writeFile(join(site, hashed), content);
    return hashed;
  };
  /** @param {string} name */
  const bindings = (name) => ({ "#bindings": resolve(site, `${name}.js`), "#www": resolve("www") });

  /** @type {Record<string, string>} */
  const define = {};
  const modules = ["engine", "workbook", "page"];
  for (const name of modules) {
    const wasm = await readFile(join(site, `${name}_bg.wasm`));
    define[`BUILT.${name}.wasm`] = JSON.stringify(`./${await emit(`${name}.wasm`, wasm)}`);
  }
  for (const name of ["engine", "workbook"]) {
    const worker = await bundle("www/pool/worker.js", { alias: bindings(name) });
    define[`BUILT.${name}.script`] = JSON.stringify(`./${await emit(`${name}.js`, worker)}`);
  }
  await writeFile(join(site, "slopewise.js"), await bundle("www/slopewise.js", { define, minify: false }));
  await writeFile(join(site, "embed.js"), await bundle("www/embed/element.js", { format: "iife" }));
  const page = await bundle("www/start.js", {
    // wasm-bindgen lists a module once for each function that it imports from it.
    logOverride: { "duplicate-object-key": "silent" },
    format: "iife",
    alias: bindings("page"),
    define: { ...define, "import.meta.url": "document.baseURI" },
  });
  const leftovers = ["snippets", ...modules.flatMap((name) => [`${name}.js`, `${name}_bg.wasm`])];
  await Promise.all(leftovers.map((name) => rm(join(site, name), { recursive: true, force: true })));
  return {
    script: await emit("page.js", page),
    style: await emit("page.css", await bundle("www/styles/main.css")),
  };
}
