// The JavaScript API for tables.

import { call, unpackTable } from "./call.js";

/** @import { Running, Table } from "./call.js" */

/** One byte more than a worker accepts, so that it refuses a larger file without loading all of it. */
const MOST_BYTES_SENT = 500_000_001;

/**
 * Whatever is left unsaid is worked out from the file. Where the file is ambiguous, the error names the
 * option to give.
 * @typedef {object} ReadOptions
 * @property {string} [separator] One character. A space stands for any run of spaces and tabs.
 * @property {boolean} [header] Whether the table has a row of column names.
 * @property {"." | ","} [decimal] The decimal mark of numbers such as `1,234`.
 * @property {"dayFirst" | "monthFirst"} [dateOrder] How to read dates such as `03/04/2026`.
 * @property {string} [encoding] Such as `"windows-1252"`. Default: UTF-8, or what a byte-order mark says.
 * @property {string} [sheet] Default: the first sheet that holds a table.
 * @property {string[]} [missing] The spellings of "missing", in place of the usual ones.
 * @property {boolean} [matchCase] Keeps apart labels that differ only in case.
 * @property {Record<string, "number" | "category">} [kinds] The kinds of some columns, by name.
 */

/**
 * @typedef {object} Remarks
 * @property {string[]} notes Everything that was left out or interpreted, as sentences.
 * @property {{ column: string, row: number, line: number, text: string }[]} badCells Cells that don't fit
 *   their numeric column and count as missing, up to 100 a column. `row` counts the table's rows from 0, and
 *   `line` the file's lines from 1.
 * @property {string[]} dates The columns that hold dates, as days since 1899-12-30.
 * @property {string[]} sheets A workbook's sheets.
 * @property {string | null} sheet The sheet that was read.
 * @property {{ line: number, columns: number[] }} placement Where the table stands in the file: the line of its first
 *   row of data, from 1, and the position of each of its columns, from 0.
 */

/**
 * Reads delimited text, or an xlsx or ods workbook.
 * @param {string | Uint8Array | ArrayBuffer | Blob} source The text or the file itself, not its address.
 * @param {ReadOptions & Running} [options]
 * @returns {Promise<Table & Remarks>}
 */
export async function readTable(source, options = {}) {
  const { read, ask } = await call("readTable", options, { file: fileOf(source) });
  if (ask) {
    /** @type {{ label: string, answer: ReadOptions }[]} */
    const choices = ask.choices;
    const remedies = choices.slice(0, 3).map(({ label, answer }) => `${JSON.stringify(answer)} for ${label}`);
    throw Object.assign(new Error(`${ask.text} Give the option ${remedies.join(", or ")}.`), { choices });
  }
  return { ...unpackTable(read.table), ...read.remarks };
}

/** @param {unknown} source */
function fileOf(source) {
  if (typeof source === "string" || source instanceof Blob) return source.slice(0, MOST_BYTES_SENT);
  const view = source instanceof ArrayBuffer ? new Uint8Array(source) : source;
  if (!ArrayBuffer.isView(view))
    throw new Error("The source of a table must be a string, a Uint8Array or a Blob.");
  return new Uint8Array(view.buffer, view.byteOffset, Math.min(view.byteLength, MOST_BYTES_SENT));
}

/**
 * Writes a table as CSV. Text that a spreadsheet would run as a formula gets an apostrophe before it, which
 * `readTable` takes off again.
 * @param {Table & { dates?: string[] }} table The columns named in its `dates` are written as dates.
 * @param {Running} [options]
 * @returns {Promise<string>}
 */
export async function writeTable(table, options = {}) {
  return new TextDecoder().decode(await call("writeCsv", { ...options, dates: table?.dates }, { table }));
}

/**
 * @typedef {object} Sampling
 * @property {Record<string, [number, number]>} [ranges] Where each input is uniform. Default: −10 to 10.
 * @property {Record<string, string[]>} [categories] More labels for the inputs that indicators test.
 * @property {number} [rows] Default: 1000.
 * @property {number} [noise] Uniform noise between minus and plus this much is added. Default: 0.
 * @property {number} [irrelevant] How many inputs to add that the function ignores. Default: 0.
 * @property {number} [seed] Default: 1.
 * @property {boolean} [classes] Makes the target "positive" where the function is above 0, else "negative".
 * @property {string} [target] The name of the function's column. Default: "f".
 */

/**
 * Makes a table by evaluating a function, such as `x^2 - y^2`, at random points.
 * @param {string} formula
 * @param {Sampling & Running} [options]
 * @returns {Promise<Table>}
 */
export function sampleFunction(formula, options = {}) {
  return call("sampleFunction", { ...options, function: formula }, { unpack: unpackTable });
}
