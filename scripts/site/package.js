// Makes the site an npm package too: its manifest, and the API's types from the source's JSDoc.

import { generateDtsBundle } from "dts-bundle-generator";
import { execFileSync } from "node:child_process";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

const DECLARATIONS = "target/declarations";

/**
 * @param {string} site
 * @param {{ name: string, version: string, description: string }} crate
 */
export async function writePackage(site, { name, version, description }) {
  const exports = { ".": { types: "./slopewise.d.ts", default: "./slopewise.js" }, "./*": "./*" };
  const manifest = { name, version, description, type: "module", exports };
  await writeFile(join(site, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);

  await rm(DECLARATIONS, { recursive: true, force: true });
  const config = "scripts/site/tsconfig.json";
  execFileSync("npx", ["tsc", "--project", config, "--outDir", DECLARATIONS], { stdio: "inherit" });
  const entry = { filePath: join(DECLARATIONS, "slopewise.d.ts"), output: { noBanner: true } };
  const [types] = generateDtsBundle([entry], { preferredConfigPath: config });
  await writeFile(join(site, "slopewise.d.ts"), types);
}
