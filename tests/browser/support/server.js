// A plain file server on loopback: no special headers unless a test asks for them.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".png": "image/png",
};

/** Serves `root` at `prefix`. A test may change the returned `root`, to deploy another build. */
export async function serve(root, { prefix = "/some/nested/folder/", headers = {} } = {}) {
  const site = { root, requests: [] };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    site.requests.push(request.url);
    const body =
      path.startsWith(prefix) && (await readFile(join(site.root, path.slice(prefix.length))).catch(() => {}));
    response.writeHead(body ? 200 : 404, {
      "content-type": TYPES[extname(path)] ?? "application/octet-stream",
      ...headers,
    });
    response.end(body || "");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  site.url = `http://127.0.0.1:${server.address().port}${prefix}`;
  site.close = () => {
    server.close();
    server.closeAllConnections();
  };
  return site;
}
