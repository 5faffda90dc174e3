// The JavaScript API for knowledge: learning it, checking it, and carrying it to other tables.

import { call, unpackTable } from "./call.js";
import { unpackFindings } from "./findings.js";

/** @import { Running, Table } from "./call.js" */
/** @import { Formulas, SearchKnowledge, SearchOptions } from "./formulas.js" */

/**
 * Named knowledge for any table with matching columns. Once applied, it is also valid as options for `findFormulas`.
 * @typedef {object} Domain
 * @property {string} name
 * @property {string} [target] What the directions and formulas are about.
 * @property {string} [positive] The class that they are about.
 * @property {SearchKnowledge} [knowledge]
 * @property {string[]} [fixed] The inputs that a way out leaves alone.
 * @property {string[]} [operators]
 * @property {string[]} [notes]
 */

/**
 * A piece of object knowledge: something kept from the work on one table.
 * @typedef {object} KeptItem
 * @property {"formula" | "term" | "statement" | "note"} kind
 * @property {string} text
 * @property {string} [target] The column that a formula or a statement explains.
 * @property {string} [positive] The class where that formula is above 0.
 * @property {string} [formula] The formula that a statement was derived from.
 */

/**
 * Which signs to find in the data.
 * @typedef {object} SignOptions
 * @property {string} target
 * @property {string[]} [inputs] Default: every other usable column.
 * @property {string} [positive] The class whose probability is followed. Default: the second of two.
 * @property {"auto" | "triangle" | "star" | "tube"} [method] Default: "auto".
 */

/**
 * @typedef {object} Recurrence
 * @property {string} text A term as a formula, or an input's name.
 * @property {number} size
 * @property {number} fronts How many fronts have it.
 * @property {number} suggested How many of their suggested formulas have it.
 * @property {number} formulas How many formulas have it, on all the fronts.
 */

/**
 * Terms and inputs, the most recurrent first, with the counts of fronts and formulas that were read.
 * @typedef {{ terms: Recurrence[], inputs: Recurrence[], fronts: number, formulas: number }} Ranking
 */

/**
 * @typedef {object} HarvestSummary
 * @property {string[]} unused The inputs that the suggested formulas do as well without.
 * @property {SearchKnowledge} knowledge For the next search: what was known, the recurring terms, the best
 *   formulas, and "0" for the unused inputs.
 * @property {number} evaluations Of all the runs.
 */

/** @typedef {Ranking & HarvestSummary} Harvest */

/**
 * Runs a task that takes its options in parts. Each part picks what it knows from the caller's flat options.
 * @param {string} task
 * @param {Table} table
 * @param {Running<any> & Record<string, unknown>} options
 * @param {Record<string, unknown>} [subject] The arguments that aren't options.
 */
function callInParts(task, table, { workers, signal, onProgress, ...flat }, subject = {}) {
  const options = { ...flat, search: flat, directions: flat, ...subject, workers, signal, onProgress };
  return call(task, options, { table, shared: true });
}

/** @param {any} harvest */
function unpackHarvest({ ranking, ...rest }) {
  return { ...ranking, ...rest };
}

/**
 * Turns the directions that hold everywhere into constraints on a search with the same options, and drops the steady
 * inputs. It sees only that search's training rows, and its directions bind only over their range.
 * @param {Table} table
 * @param {SearchOptions & SignOptions & Running} options
 * @returns {Promise<{ knowledge: SearchKnowledge, positive: string | null, rows: number, notes: string[] }>} `notes`
 *   says what became of each input.
 */
export async function learnKnowledge(table, options) {
  return callInParts("learnKnowledge", table, options);
}

/**
 * Lists where `options.knowledge` contradicts the data or itself.
 * @param {Table} table
 * @param {SearchOptions & Running} options
 * @returns {Promise<{ text: string, rows: number[] }[]>} With up to 10,000 rows that show each conflict.
 */
export async function checkKnowledge(table, options) {
  return callInParts("checkKnowledge", table, options);
}

/**
 * Checks a formula's derivative by each numeric input against the data's signs.
 * @param {string} formula
 * @param {Table} table
 * @param {SignOptions & { by?: string[] } & Running} options
 * @returns {Promise<Record<string, { agree: number, disagree: Uint32Array, unknown: number, text: string }>>} By
 *   input. `disagree` lists rows, and `unknown` counts those where the data have no sign or the formula no derivative.
 */
export async function checkSlopes(formula, table, options) {
  /** @type {{ input: string, agree: number, disagree: Uint8Array, unknown: number, text: string }[]} */
  const found = await callInParts("checkSlopes", table, options, { formula });
  return Object.fromEntries(
    found.map(({ input, disagree, ...rest }) => [
      input,
      { ...rest, disagree: new Uint32Array(disagree.buffer, disagree.byteOffset, disagree.length / 4) },
    ]),
  );
}

/**
 * @typedef {object} Flip
 * @property {string} text "f rises with x where 2*x + y > 0, and falls elsewhere.", or why that can't be said.
 * @property {string | null} formula Above 0 where the first of `signs` holds.
 * @property {string | null} condition The formula as it is read, such as `x^2 + y^2 < 25`.
 * @property {("+" | "-" | "0")[]} signs The signs on the two sides.
 * @property {number} rows How many rows with those signs the formula was fitted to.
 * @property {number | null} accuracy The share of them that it gets right.
 * @property {number} leaves How many leaves the tree takes for the same job.
 */

/**
 * Finds a formula for where the direction along one input flips.
 * @param {Table} table
 * @param {SignOptions & { input: string } & Pick<SearchOptions, "operators" | "seconds" | "evaluations" | "seed"> & Running} options
 * @returns {Promise<Flip>}
 */
export async function describeFlip(table, options) {
  return callInParts("describeFlip", table, options);
}

/**
 * Repeats a search with other seeds, and ranks the terms and inputs that recur across the fronts.
 * @param {Table} table
 * @param {SearchOptions & { runs?: number } & Running} options The `runs`, 5 by default, share the budget, which is
 *   5 s by default.
 * @returns {Promise<Harvest>}
 */
export async function harvestTerms(table, options) {
  return unpackHarvest(await callInParts("harvestTerms", table, options));
}

/**
 * Ranks the terms and inputs that recur across any fronts, such as those of several related tables.
 * @param {{ front: { text: string }[], suggested: number }[]} results What `findFormulas` returned.
 * @param {Table} table Terms count as one if they take the same values here, and are left out if it lacks their columns.
 * @param {Running} [options]
 * @returns {Promise<Ranking>}
 */
export async function rankTerms(results, table, options = {}) {
  const fronts = results.map(({ front, suggested }) => ({
    formulas: front.map(({ text }) => text),
    suggested,
  }));
  return call("rankTerms", { ...options, fronts }, { table });
}

/**
 * Runs the whole loop: search several times, harvest, and search again with the harvest.
 * @param {Table} table
 * @param {SearchOptions & { runs?: number, rounds?: number, learnDirections?: boolean } & Running} options The budget,
 *   8 s by default, is that of the whole loop. `rounds` harvests, 1 by default, come before the last search.
 *   `learnDirections` starts with `learnKnowledge`.
 * @returns {Promise<Formulas & { harvest: Harvest }>} The last search's result, and the last harvest.
 */
export async function refineFormulas(table, options) {
  const { findings, harvest } = await callInParts("refineFormulas", table, options);
  return { ...unpackFindings(findings), harvest: unpackHarvest(harvest) };
}

/**
 * The table with a term as one more column.
 * @param {string} term
 * @param {Table} table
 * @param {{ name?: string } & Running} [options] The name is the term itself by default.
 * @returns {Promise<Table>}
 */
export async function addTermColumn(term, table, options = {}) {
  const column = await call(
    "computeColumn",
    { ...options, name: options.name ?? term, formula: term },
    { table },
  );
  return { ...table, columns: [...table.columns, ...unpackTable({ columns: [column] }).columns] };
}

/**
 * The domain with some kept items added: formulas as starting formulas, terms as terms, and the rest as notes.
 * @param {KeptItem[]} items
 * @param {Domain} domain
 * @returns {Promise<Domain>}
 */
export function promote(items, domain) {
  return call("promote", { items, domain });
}

/**
 * Restates a domain in a table's columns. Names match if they differ only in case and punctuation.
 * @param {Domain} domain
 * @param {Table} table
 * @param {{ target?: string, columns?: Record<string, string | null> }} [options] `columns` gives the table's column
 *   for any of the domain's, or null to leave it out.
 * @returns {Promise<{ domain: Domain, columns: { name: string, column: string | null }[], notes: string[] }>} `notes`
 *   says what was left out or assumed.
 */
export function applyDomain(domain, table, options = {}) {
  return call("applyDomain", { ...options, domain }, { table });
}

/**
 * Writes knowledge as versioned JSON that is also JSON-LD.
 * @param {{ domains?: Domain[], kept?: KeptItem[] }} knowledge
 * @returns {Promise<string>}
 */
export function writeKnowledge(knowledge) {
  return call("writeKnowledgeFile", knowledge);
}

/**
 * Reads what `writeKnowledge` or the page wrote. A damaged or newer file is refused whole.
 * @param {string} text
 * @returns {Promise<{ domains: Domain[], kept: KeptItem[] }>}
 */
export function readKnowledge(text) {
  return call("readKnowledgeFile", { text });
}
