// Turns an API call into a job for the pool, and converts tables between the API's form and the workers'.

import { copyInto } from "../pool/buffers.js";
import { startJob } from "../pool/index.js";

/**
 * @typedef {{ name: string, kind: "number", values: Float64Array }} NumberColumn NaN is missing.
 * @typedef {{ name: string, kind: "category", values: (string | null)[] }} CategoryColumn
 * @typedef {NumberColumn | CategoryColumn} Column
 * @typedef {{ columns: Column[], notes?: string[] }} Table Plain data: callers may build one.
 */

/**
 * What a job is doing and the share of that which is done, with the fields of its result so far.
 * @template [Result=object]
 * @typedef {{ stage: string, fraction: number } & Partial<Result>} Progress
 */

/**
 * @template [Result=object]
 * @typedef {object} Running
 * @property {number} [workers] How many workers share the job. Default: as many as the machine and the table's size allow.
 * @property {AbortSignal} [signal] Stops the job, which then rejects with an `AbortError`.
 * @property {(progress: Progress<Result>) => void} [onProgress]
 */

/** @import { PackedCategory, PackedColumn, PackedTable, TableSource } from "../pool/pool.js" */

const MISSING = 0xffffffff;

/**
 * Runs one task of `src/protocol/`.
 * @param {string} task
 * @param {Running<any> & Record<string, unknown>} [options] The task's options, and how to run it.
 * @param {object} [context]
 * @param {Table} [context.table]
 * @param {Blob | Uint8Array | string} [context.file]
 * @param {boolean} [context.shared] Whether the task can use more than one worker.
 * @param {boolean} [context.scales] Whether a small table makes it a short task.
 * @param {(output: any) => any} [context.unpack] Converts the result, and each result so far.
 * @returns {Promise<any>}
 */
export async function call(task, options = {}, context = {}) {
  const { table, file, shared = false, scales, unpack = (output) => output } = context;
  const { workers, signal, onProgress, ...rest } = options;
  if (workers !== undefined && !(Number.isInteger(workers) && workers >= 1)) {
    throw new Error(`"workers" must be a whole number, 1 or more, but it is ${workers}.`);
  }
  let progress = { stage: "Starting", fraction: 0 };
  /** @param {object} news */
  const tell = (news) => onProgress?.((progress = { ...progress, ...news }));
  const job = startJob({
    task,
    options: withoutUndefined(rest),
    table: "table" in context ? sourceOf(table) : undefined,
    file,
    workers: shared ? workers : 1,
    scales,
    onProgress: tell,
    onPartial: onProgress && ((output) => tell(unpack(output))),
  });
  const stop = () => job.stop();
  if (signal?.aborted) stop();
  signal?.addEventListener("abort", stop);
  try {
    return unpack(await job.result);
  } finally {
    signal?.removeEventListener("abort", stop);
  }
}

/**
 * serde takes an undefined field for a value, where callers mean the default.
 * @param {any} options
 * @returns {unknown}
 */
function withoutUndefined(options) {
  if (!options || Object.getPrototypeOf(options) !== Object.prototype) return options;
  const fields = Object.entries(options).filter(([, value]) => value !== undefined);
  return Object.fromEntries(fields.map(([name, value]) => [name, withoutUndefined(value)]));
}

/**
 * Views a packed column of numbers, without copying it.
 * @param {Uint8Array} bytes
 * @returns {Float64Array}
 */
export function unpackNumbers(bytes) {
  return new Float64Array(bytes.buffer, bytes.byteOffset, bytes.byteLength / 8);
}

/**
 * @param {PackedTable} table
 * @returns {Table}
 */
export function unpackTable(table) {
  return {
    columns: table.columns.map(({ name, values }) => {
      if ("number" in values) return { name, kind: "number", values: unpackNumbers(values.number) };
      return { name, kind: "category", values: unpackCategory(values.category) };
    }),
  };
}

/**
 * @param {PackedCategory} category
 * @returns {(string | null)[]}
 */
function unpackCategory({ labels: { text, lengths }, codes }) {
  /** @param {Uint8Array} bytes */
  const wholeNumbers = (bytes) => new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.byteLength / 4);
  let end = 0;
  const labels = mapped(wholeNumbers(lengths), (length) => text.slice(end, (end += length)));
  return mapped(wholeNumbers(codes), (code) => (code === MISSING ? null : labels[code]));
}

/**
 * Several times as fast as `Array.from`, which iterates and grows its array.
 * @template T
 * @param {Uint32Array} numbers
 * @param {(number: number) => T} convert
 * @returns {T[]}
 */
function mapped(numbers, convert) {
  const items = new Array(numbers.length);
  for (let index = 0; index < numbers.length; index++) items[index] = convert(numbers[index]);
  return items;
}

/**
 * @param {Table | undefined} table
 * @returns {TableSource}
 */
function sourceOf(table) {
  if (!Array.isArray(table?.columns)) {
    throw new Error("The table must be an object with a list of columns, such as readTable() resolves to.");
  }
  const packed = table.columns.map(packColumn);
  const cells = table.columns.reduce((sum, column) => sum + column.values.length, 0);
  return { bytes: 8 * cells, columns: packed.length, copy: (index, spares) => copyOf(packed[index], spares) };
}

/**
 * @param {PackedColumn} column
 * @param {ArrayBufferLike[]} spares
 * @returns {PackedColumn}
 */
function copyOf({ name, values }, spares) {
  if ("number" in values) return { name, values: { number: copyInto(spares, values.number) } };
  const { labels, codes } = values.category;
  const category = { labels: { ...labels, lengths: labels.lengths.slice() }, codes: codes.slice() };
  return { name, values: { category } };
}

/**
 * @param {Column} column
 * @returns {PackedColumn}
 */
function packColumn({ name, kind, values }) {
  if (typeof name !== "string" || typeof values?.length !== "number") {
    throw new Error(`Each column needs a name and a list of values, and "${name}" lacks one of them.`);
  }
  if (kind === "number") {
    // A plain array is accepted too, and there null must stay missing instead of becoming 0.
    const numbers =
      values instanceof Float64Array ? values : Float64Array.from(values, (value) => value ?? NaN);
    return { name, values: { number: bytesOf(numbers) } };
  }
  if (kind !== "category") {
    throw new Error(`Column "${name}" is of kind "${kind}", but a kind is "number" or "category".`);
  }
  const { labels, codes } = encode(values);
  const lengths = bytesOf(Uint32Array.from(labels, (label) => label.length));
  return {
    name,
    values: { category: { labels: { text: labels.join(""), lengths }, codes: bytesOf(codes) } },
  };
}

/**
 * The sorted labels, and each cell's index in them. It runs on the caller's thread at every call, so it
 * uses plain loops, which are several times as fast as `from` with a function.
 * @param {ArrayLike<unknown>} cells
 */
function encode(cells) {
  /** @type {Map<string, number>} */
  const arrivals = new Map();
  const codes = new Uint32Array(cells.length).fill(MISSING);
  for (let row = 0; row < cells.length; row++) {
    if (cells[row] === null || cells[row] === undefined) continue;
    const label = String(cells[row]);
    let arrival = arrivals.get(label);
    if (arrival === undefined) arrivals.set(label, (arrival = arrivals.size));
    codes[row] = arrival;
  }
  const labels = [...arrivals.keys()].sort();
  const codeOf = new Uint32Array(labels.length);
  labels.forEach((label, code) => (codeOf[arrivals.get(label) ?? 0] = code));
  for (let row = 0; row < codes.length; row++) if (codes[row] !== MISSING) codes[row] = codeOf[codes[row]];
  return { labels, codes };
}

/** @param {Float64Array | Uint32Array} numbers */
function bytesOf(numbers) {
  return new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
}
