// What the page keeps in the browser: saved work, its tables, and named values.
//
// Invariant: a piece of work is overwritten only by a tab that has seen its latest version, and a table
// stays for as long as some work uses it. Each change is one transaction, so a crash leaves no half of one.

import { createStore, get, promisifyRequest, update } from "idb-keyval";

/**
 * @typedef {object} SavedWork
 * @property {string} id
 * @property {string} name
 * @property {string} head The first line of its project.
 * @property {string | null} table The id of the other lines, unless the head can make the table again.
 * @property {number} saved When, in milliseconds since 1970.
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
 * Stores work under its id, or under a new one if another tab has changed it since `seen`.
 * @param {Omit<SavedWork, "saved">} work
 * @param {Pick<SavedWork, "head" | "table"> | null} seen The version that this tab loaded or last stored.
 * @param {Blob} [table] Needed unless it is already stored.
 * @returns {Promise<string>} The id that was used.
 */
export function saveWork(work, seen, table) {
  return inTransaction(async (objects) => {
    /** @type {SavedWork | undefined} */
    const stored = await promisifyRequest(objects.get(`work/${work.id}`));
    const isLatest = !stored || (stored.head === seen?.head && stored.table === seen.table);
    const id = isLatest ? work.id : newId();
    if (table) objects.put(table, `table/${work.table}`);
    objects.put({ ...work, id, saved: Date.now() }, `work/${id}`);
    if (stored && stored.table !== work.table) await dropUnusedTables(objects);
    return id;
  });
}

/**
 * The newest first, each with its size and its time in the user's words.
 * @returns {Promise<(SavedWork & { bytes: number, when: string })[]>}
 */
export function listWork() {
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
