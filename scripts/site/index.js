// Trunk's last step: turns the compiled modules and `www/` into the finished site.

import { cp, readFile, writeFile } from "node:fs/promises";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { bundleAll } from "./bundle.js";

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  "connect-src 'self'",
  "style-src 'self'",
  "img-src 'self' data: blob:",
  "frame-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("Trunk runs this script. Use ./dev build.");

const { script, style } = await bundleAll(site);
for (const folder of ["data", "lessons"].filter((name) => existsSync(join("www", name)))) {
  await cp(join("www", folder), join(site, folder), { recursive: true });
}

const head = [
  `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />`,
  `<link rel="stylesheet" href="${style}" />`,
  `<script defer src="${script}"></script>`,
].join("\n    ");
const index = join(site, "index.html");
const page = await readFile(index, "utf8");
const finished = page
  .replace(/<meta name="built" *\/?>/, head)
  .replace(/<!--.*?-->|<link data-trunk[^>]*>/gs, "")
  .replace(/^\s*\n/gm, "");
await writeFile(index, finished);
