/** Starts the service worker, which stores the site. That is a bonus which a browser may withhold. */
export function storeSite() {
  navigator.serviceWorker?.register("offline.js").catch(() => {});
}
