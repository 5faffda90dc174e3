// Writes the service worker, with the list of the finished site's files.

import { readdir, readFile, writeFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { bundle, hashOf } from "./bundle.js";

/** The app with its examples and lessons. The rest is stored when it is first used. */
const NEEDED = /^(index\.html|icon\.svg|(page|engine)-.*|data\/.*\.csv|lessons\/.*)$/;

/** @param {string} site */
export async function writeServiceWorker(site) {
  const entries = await readdir(site, { recursive: true, withFileTypes: true });
  const files = entries
    .filter((entry) => entry.isFile())
    .map((entry) => relative(site, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .sort();
  const contents = await Promise.all(files.map((file) => readFile(join(site, file))));
  const offline = {
    version: hashOf(Buffer.concat(contents)),
    needed: files.filter((file) => NEEDED.test(file)),
    optional: files.filter((file) => !NEEDED.test(file)),
  };
  const define = { "BUILT.offline": JSON.stringify(offline) };
  await writeFile(
    join(site, "offline.js"),
    await bundle("www/offline/worker.js", { format: "iife", define }),
  );
}
