import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

/** The gzipped kilobytes of each file of `dist/` that a server was asked for. */
export function kilobytesServed(site) {
  const folder = new URL(site.url).pathname;
  const files = site.requests.map((url) => url.slice(folder.length).replace(/\?.*/, "") || "index.html");
  const size = (file) => gzipSync(readFileSync(join("dist", file))).length / 1000;
  return new Map(files.map((file) => [file, size(file)]));
}

export function total(kilobytes) {
  return [...kilobytes.values()].reduce((sum, size) => sum + size, 0);
}
