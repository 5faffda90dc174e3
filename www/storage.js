// What the page keeps in the browser: saved work, its tables, and named values.
//
// Invariant: a piece of work is overwritten only by a tab that has seen its latest version, and a table
// stays for as long as some work uses it. Each change is one transaction, so a crash leaves no half of one.

import { createStore, get, promisifyRequest, update } from "idb-keyval";
import { dropNote, readNotes } from "./unsaved.js";

/**
 * @typedef {object} Work
 * @property {string} id
 * @property {string} name
 * @property {string} head The first line of its project.
 * @property {string | null} table The id of the other lines, unless the head can make the table again.
 *
 * @typedef {Pick<Work, "head" | "table">} Version
 * @typedef {Work & { saved: number }} SavedWork With its time, in milliseconds since 1970.
 */

/** @type {import("idb-keyval").UseStore | undefined} */
let opened;

/**
 * Runs `action` on the store, and rejects with a message for the user.
 * @template T
 * @param {(store: import("idb-keyval").UseStore) => Promise<T>} action
 * @returns {Promise<T>}
 */
async function withStore(action) {
  try {
    return await action((opened ??= createStore("slopewise", "kept")));
  } catch (error) {
    opened = undefined;
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    const message = isFull
      ? "This browser's storage is full. Delete some saved work, or download a project file."
      : "This browser blocks storage for this site. Allow it, or download a project file.";
    throw new Error(message, { cause: error });
  }
}

/**
 * @template T
 * @param {(objects: IDBObjectStore) => Promise<T>} change
 * @returns {Promise<T>}
 */
function inTransaction(change) {
  return withStore((store) =>
    store("readwrite", async (objects) => {
      const [result] = await Promise.all([change(objects), promisifyRequest(objects.transaction)]);
      return result;
    }),
  );
}

/** @param {string} folder */
const within = (folder) => IDBKeyRange.bound(`${folder}/`, `${folder}/\uffff`);

/** @type {(objects: IDBObjectStore) => Promise<SavedWork[]>} */
const allWork = (objects) => promisifyRequest(objects.getAll(within("work")));

/** @param {IDBObjectStore} objects */
async function dropUnusedTables(objects) {
  const used = new Set((await allWork(objects)).map((work) => `table/${work.table}`));
  for (const key of await promisifyRequest(objects.getAllKeys(within("table")))) {
    if (!used.has(String(key))) objects.delete(key);
  }
}

export function newId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

/**
 * Stores work under its id, or under a new one if another tab has changed it.
 * @param {IDBObjectStore} objects
 * @param {Work} work
 * @param {Version[]} seen The versions that its tab loaded or stored.
 * @returns {Promise<string>} The id that was used.
 */
async function putWork(objects, work, seen) {
  /** @type {SavedWork | undefined} */
  const stored = await promisifyRequest(objects.get(`work/${work.id}`));
  const isKnown = [work, ...seen].some(({ head, table }) => stored?.head === head && stored.table === table);
  const id = !stored || isKnown ? work.id : newId();
  objects.put({ ...work, id, saved: Date.now() }, `work/${id}`);
  if (stored && stored.table !== work.table) await dropUnusedTables(objects);
  return id;
}

/**
 * See {@link putWork}.
 * @param {Work} work
 * @param {Version[]} seen
 * @param {Blob} [table] Needed unless it is already stored.
 */
export function saveWork(work, seen, table) {
  return inTransaction((objects) => {
    if (table) objects.put(table, `table/${work.table}`);
    return putWork(objects, work, seen);
  });
}

/**
 * Stores the work that tabs left notes of as they closed.
 * @returns {Promise<Record<string, Work>>} Each piece as it is now stored, by the id that its tab knew.
 */
export async function storeNotes() {
  /** @type {Record<string, Work>} */
  const rescued = {};
  for (const { work, seen } of readNotes()) {
    await inTransaction(async (objects) => {
      const hasTable = !work.table || (await promisifyRequest(objects.count(`table/${work.table}`))) > 0;
      if (hasTable) rescued[work.id] = { ...work, id: await putWork(objects, work, seen) };
    });
    dropNote(work.id);
  }
  return rescued;
}

/**
 * The newest first, each with its size and its time in the user's words.
 * @returns {Promise<(SavedWork & { bytes: number, when: string })[]>}
 */
export async function listWork() {
  // Full storage must still be listed, so that the user can make room.
  await storeNotes().catch(() => {});
  return withStore((store) =>
    store("readonly", async (objects) => {
      const all = (await allWork(objects)).sort((a, b) => b.saved - a.saved);
      const describe = async (/** @type {SavedWork} */ work) => {
        const table = await promisifyRequest(objects.get(`table/${work.table}`));
        const when = new Date(work.saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
        return { ...work, bytes: work.head.length + (table?.size ?? 0), when };
      };
      return Promise.all(all.map(describe));
    }),
  );
}

/**
 * @param {string} id
 * @returns {Promise<Blob | undefined>}
 */
export function storedTable(id) {
  return withStore((store) => get(`table/${id}`, store));
}

/** @param {string} [id] Without one, all work is deleted. */
export function deleteWork(id) {
  for (const { work } of readNotes()) if (id === undefined || id === work.id) dropNote(work.id);
  return inTransaction((objects) => {
    objects.delete(id === undefined ? within("work") : `work/${id}`);
    return dropUnusedTables(objects);
  });
}

/**
 * @param {string} key
 * @returns {Promise<string | undefined>}
 */
export function readValue(key) {
  return withStore((store) => get(`value/${key}`, store));
}

/**
 * Changes a value in one step, so that no other tab's change is lost.
 * @param {string} key
 * @param {(old: string | undefined) => string} change
 */
export function updateValue(key, change) {
  return withStore((store) => update(`value/${key}`, change, store));
}
