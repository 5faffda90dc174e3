// The app's end of an embed: talks to the page around it, and rests while it is out of view.
//
// Invariant: only the parent window is heard, and findings go only to the origin that said hello.

import { engine } from "../pool/index.js";

export const embedded = new URLSearchParams(location.search).has("embed");

/** @type {string | undefined} */
let host;
/** @type {object | undefined} What a host that says hello late has missed. */
let latest;

/** Resolves when the figure first comes into view. From then on, its jobs rest whenever it leaves. */
export function comeIntoView() {
  return new Promise((resolve) => {
    new IntersectionObserver((changes) => {
      const visible = changes.at(-1)?.isIntersecting;
      engine.rest(!visible);
      if (visible) resolve(undefined);
    }).observe(document.documentElement);
  });
}

/** Keeps the host told of the height that the content needs. */
export function reportHeight() {
  new ResizeObserver(() => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    if (height > 0) parent.postMessage({ slopewise: "height", height }, "*");
  }).observe(document.body);
}

/**
 * @param {(name: string, file: Blob) => void} onData
 * @param {(message: string) => void} onUnreadable
 */
export function listenToHost(onData, onUnreadable) {
  addEventListener("message", ({ source, origin, data: message }) => {
    if (source !== parent || origin === "null") return;
    if (message?.slopewise === "hello") {
      host = origin;
      if (latest) parent.postMessage(latest, host);
    }
    if (origin !== host) return;
    if (message?.slopewise === "data" && message.file instanceof Blob)
      onData(String(message.name), message.file);
    if (message?.slopewise === "unreadable") onUnreadable(String(message.message));
  });
  parent.postMessage({ slopewise: "ready" }, "*");
}

/** @param {string} json */
export function tellHost(json) {
  latest = JSON.parse(json);
  if (host) parent.postMessage(latest, host);
}
