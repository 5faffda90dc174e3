// Bundles the scripts and styles. Every file but the entry points that others link to is named by its content.

import { build } from "esbuild";
import { createHash } from "node:crypto";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { split } from "./parts.js";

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

  /**
   * Emits a module's parts, and bundles the script that starts it.
   * @param {"engine" | "page"} name
   * @param {string} entry
   */
  const emitModule = async (name, entry) => {
    await Promise.all([`${name}.js`, `${name}_bg.wasm`].map((unsplit) => rm(join(site, unsplit))));
    const { folder, files } = await split(name);
    const loader = join(folder, "__wasm_split.js");
    let [wasm, loading] = ["", await readFile(loader, "utf8")];
    for (const file of files) {
      const isFirst = file === `${name}_bg.wasm`;
      const hashed = await emit(
        isFirst ? `${name}.wasm` : `${name}-${file}`,
        await readFile(join(folder, file)),
      );
      if (isFirst) wasm = `./${hashed}`;
      loading = loading.replaceAll(`./${file}`, `./${hashed}`);
    }
    await writeFile(loader, loading);
    /** @param {import("esbuild").BuildOptions} [options] */
    const script = (options) =>
      bundle(entry, {
        alias: { "#bindings": resolve(folder, `${name}.js`), "#www": resolve("www") },
        inject: ["www/pool/download.js"],
        // wasm-bindgen lists a module once for each function that it imports from it.
        logOverride: { "duplicate-object-key": "silent" },
        ...options,
      });
    return { wasm, script };
  };

  const [engine, page] = await Promise.all([
    emitModule("engine", "www/pool/worker.js"),
    emitModule("page", "www/start.js"),
  ]);
  await rm(join(site, "snippets"), { recursive: true, force: true });
  const define = {
    "BUILT.engine.script": JSON.stringify(`./${await emit("engine.js", await engine.script())}`),
    "BUILT.engine.wasm": JSON.stringify(engine.wasm),
    "BUILT.page.wasm": JSON.stringify(page.wasm),
  };
  await writeFile(join(site, "slopewise.js"), await bundle("www/slopewise.js", { define, minify: false }));
  await writeFile(join(site, "embed.js"), await bundle("www/embed/element.js", { format: "iife" }));
  const script = await page.script({
    format: "iife",
    define: { ...define, "import.meta.url": "document.baseURI" },
  });
  return {
    script: await emit("page.js", script),
    style: await emit("page.css", await bundle("www/styles/main.css")),
  };
}
