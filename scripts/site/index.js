// Trunk's last step: turns the compiled modules and `www/` into the finished site.

import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundleAll } from "./bundle.js";
import { CRATES } from "./cargo.js";
import { credits } from "./credits.js";
import { writeManual } from "./manual.js";
import { writeServiceWorker } from "./offline.js";
import { IS_RELEASE } from "./parts.js";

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
for (const folder of ["data", "lessons"]) {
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

// These take seconds and nothing in the app depends on them, so a quick build goes without.
if (IS_RELEASE) {
  const { page, notices } = credits();
  await writeFile(join(site, "licenses.txt"), notices);
  await writeManual(site, page);
  const { writePackage } = await import("./package.js");
  await writePackage(site, CRATES.filter(({ name }) => name === "slopewise")[0]);
}
await writeServiceWorker(site);
