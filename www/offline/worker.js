// The service worker that keeps the site usable without a network. It stores the site's own files only.
//
// A file named by its content never changes, so a stored copy is used first. Any other is asked of the
// server past the HTTP cache, which is how a new deployment is noticed under long cache times.
//
// Invariant: one store holds one build, so the page that it gives finds its own workers beside it.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { version, needed, optional } = BUILT.offline;
const scope = worker.registration.scope;
const PREFIX = `slopewise ${scope} `;
const STORE = PREFIX + version;
/** How long a poor network may keep a class waiting for a file that is stored. */
const PATIENCE_MS = 1500;

/** @param {string} file */
const neverChanges = (file) => /-[0-9a-f]{12}\.\w+$/.test(file);

worker.addEventListener("install", (event) => {
  const requests = needed.map(
    (file) => new Request(file, { cache: neverChanges(file) ? "default" : "no-cache" }),
  );
  event.waitUntil(
    caches
      .open(STORE)
      .then((store) => store.addAll(requests))
      .then(() => worker.skipWaiting()),
  );
});

worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));

async function takeOver() {
  // The last build stays, because a tab that is still open on it may yet start a worker.
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== STORE);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

worker.addEventListener("fetch", (event) => {
  const { url, method } = event.request;
  if (method !== "GET" || !url.startsWith(scope)) return;
  const file = url.slice(scope.length).replace(/[?#].*/, "") || "index.html";
  if (neverChanges(file)) event.respondWith(storedFirst(file));
  else if (needed.includes(file) || optional.includes(file))
    event.respondWith(serverFirst(file, event.request));
});

/** @param {string} file */
async function storedFirst(file) {
  return (await caches.match(file)) ?? keepIfOptional(file, await fetch(file));
}

/**
 * @param {string} file
 * @param {Request} request
 */
async function serverFirst(file, request) {
  const stored = await caches.match(file, { cacheName: STORE });
  const fresh = fetch(request.url, { cache: "no-cache", redirect: request.redirect }).then((response) =>
    keepIfOptional(file, response),
  );
  if (!stored) return fresh;
  // Browsers refuse a redirected response as a page, and some hosts redirect "index.html" to "./".
  const fallback = new Response(stored.body, stored);
  return Promise.race([
    fresh.then((response) => (response.status < 400 ? response : fallback)).catch(() => fallback),
    new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, fallback)),
  ]);
}

/**
 * @param {string} file
 * @param {Response} response
 */
function keepIfOptional(file, response) {
  if (response.ok && optional.includes(file)) {
    const copy = response.clone();
    // Full storage costs the offline copy, not the file.
    caches
      .open(STORE)
      .then((store) => store.put(file, copy))
      .catch(() => {});
  }
  return response;
}
