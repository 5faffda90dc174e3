// Notes of work that a tab had no time to store. A closing tab can't finish a transaction, but it can write
// to localStorage, from where the next tab to look moves the work to where it belongs.

/** @import { Version, Work } from "./storage.js" */
/** @typedef {{ work: Work, seen: Version[] }} Note */

const PREFIX = "slopewise/unsaved/";

/**
 * Where localStorage is blocked or full, there are no notes, and the rest of storage may still work.
 * @template T
 * @param {() => T} action
 */
function ifAllowed(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/**
 * @param {Work} work
 * @param {Version[]} seen The versions that this tab loaded, stored or began to store.
 */
export function leaveNote(work, seen) {
  ifAllowed(() => localStorage.setItem(PREFIX + work.id, JSON.stringify({ work, seen })));
}

/** @param {string} id */
export function dropNote(id) {
  ifAllowed(() => localStorage.removeItem(PREFIX + id));
}

/** @returns {Note[]} */
export function readNotes() {
  const keys = ifAllowed(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) ?? [];
  return keys.flatMap((key) => ifAllowed(() => JSON.parse(localStorage[key])) ?? []);
}
