// The JavaScript API for directions: where the target rises, falls or stays steady with each input.

import { call, unpackNumbers, unpackTable } from "./call.js";

/** @import { Running, Table } from "./call.js" */

/** @typedef {"+" | "-" | "0" | "?"} Sign Rises, falls, steady or unknown. */

/**
 * A test of one column. A row that lacks the column passes only if `orMissing` is there.
 * @typedef {({ op: "<=" | ">", value: number } | { op: "in", value: string[] }) & { column: string, orMissing?: true }} Condition
 */

/**
 * @typedef {object} DirectionOptions
 * @property {string} target A column of numbers, or of classes.
 * @property {string[]} [inputs] Default: every other usable column.
 * @property {string[]} [by] The inputs to find directions along. Default: every numeric input.
 * @property {string} [positive] The class whose probability is followed. Default: the second of two.
 * @property {string[]} [dates] The columns whose thresholds sentences give as dates. Default: the table's `dates`.
 * @property {"auto" | "triangle" | "star" | "tube"} [method] Default "auto".
 * @property {boolean} [rules] Default true. False stops at the signs.
 * @property {{ size?: number, farthestWeight?: number, threshold?: number }} [tube] The rows in a tube (30), the
 *   weight of the farthest (0.001), and the t-test's p below which a slope gets a sign (0.7).
 * @property {{ maxDepth?: number, minLeafRows?: number }} [tree] Defaults: 6 and 5.
 */

/**
 * @typedef {object} RuleFacts
 * @property {Condition[]} when All of them hold.
 * @property {number} rows
 * @property {number} purity The share of those rows whose own signs are the rule's.
 * @property {string} notation Such as "Q(+x, −y)".
 * @property {string} text A sentence.
 */

/** @typedef {RuleFacts & { sign: Sign }} Rule */
/** @typedef {RuleFacts & { signs: Record<string, Sign> }} JointRule */

/**
 * A leaf, as an index into the rules beside the tree, or two branches.
 * @typedef {{ rule: number } | { branches: { when: Condition, tree: Tree }[] }} Tree
 */

/**
 * @typedef {object} InputDirections
 * @property {Float64Array} slopes One per row of the table, in the table's units; NaN if none.
 * @property {string} signs One of + - 0 ? per row.
 * @property {Record<Sign, number>} counts How many rows have each sign.
 * @property {{ doubt: string, rows: number, reason: string }[]} doubts Why rows are "?", the commonest reason first.
 * @property {string} summary One sentence.
 * @property {Rule[]} rules The tree's leaves. Empty if rules weren't asked for.
 * @property {Tree | null} tree
 * @property {Rule[]} ruleList A CN2 list: the first rule that a row meets applies.
 */

/**
 * @typedef {object} Directions
 * @property {Record<string, InputDirections>} byInput
 * @property {{ rules: JointRule[], tree: Tree } | null} joint One tree for all the inputs.
 * @property {string} subject What rises and falls: the target, or the probability of a class.
 * @property {"auto" | "triangle" | "star" | "tube"} method
 * @property {number} rowsUsed
 * @property {{ rows: number, reason: string }[]} leftOut
 * @property {string[]} notes On how the slopes were found, and what limits them.
 */

/**
 * @typedef {object} RowExplanation
 * @property {number} slope NaN if none.
 * @property {Sign} sign
 * @property {string} text
 * @property {{ row: number, weight: number, run: number, rise: number }[]} members The rows behind the slope. `run`
 *   and `rise` are their input and target less the explained row's, and `rise` omits what the method credits to other inputs.
 * @property {number[][]} simplices The rows at the corners of the triangle, or of each simplex of the star.
 * @property {[number, number][]} curve Auto's fit, as `[run, rise]` points.
 */

/**
 * Finds where the target rises, falls or stays steady with each input.
 * @param {Table} table
 * @param {DirectionOptions & Running} options
 * @returns {Promise<Directions>}
 */
export function findDirections(table, options) {
  return call(
    "findDirections",
    { dates: /** @type {{ dates?: string[] }} */ (table)?.dates, ...options },
    { table, shared: true, scales: true, unpack: unpackDirections },
  );
}

/**
 * The table with two more columns for each input: "slope by NAME", and "sign by NAME" in words.
 * @param {Table} table
 * @param {DirectionOptions & Running} options
 * @returns {Promise<Table>}
 */
export function addDirections(table, options) {
  return call("addDirections", { ...options }, { table, shared: true, scales: true, unpack: unpackTable });
}

/**
 * Shows how `findDirections`, with the same options, gives one row its slope along one input.
 * @param {Table} table
 * @param {DirectionOptions & Running & { input: string, row: number }} options Rows count from 0.
 * @returns {Promise<RowExplanation>}
 */
export async function explainRow(table, { input, row, workers, signal, onProgress, ...directions }) {
  const { fit, text } = await call(
    "explainRow",
    { directions, input, row, workers, signal, onProgress },
    { table },
  );
  const { slope, mark, ...parts } = fit;
  return { slope: slope ?? NaN, sign: signOf(mark), text, ...parts };
}

/**
 * Applies any list of rules to a table: `rules`, `ruleList` or `joint.rules`.
 * @param {{ when: Condition[] }[]} rules
 * @param {Table} table
 * @returns {Promise<Int32Array>} The index of the first rule that each row meets, or -1.
 */
export async function matchRules(rules, table) {
  const packed = rules.map(({ when }) =>
    when.map(({ column, op, value, orMissing = false }) => ({ column, test: { [op]: value }, orMissing })),
  );
  const bytes = await call("matchRules", { rules: packed }, { table });
  return new Int32Array(bytes.buffer, bytes.byteOffset, bytes.byteLength / 4);
}

/**
 * The signs that each input's tree predicts for the rows of any table with the columns that it tests.
 * @param {Directions} directions
 * @param {Table} table
 * @returns {Promise<Record<string, string>>} By input, one of + - 0 ? per row.
 */
export async function predictDirections(directions, table) {
  const predictions = [];
  for (const [input, { rules }] of Object.entries(directions.byInput)) {
    if (rules.length === 0)
      throw new Error('These directions have no rules. Find them again without "rules: false".');
    const matches = await matchRules(rules, table);
    predictions.push([input, Array.from(matches, (rule) => rules[rule]?.sign ?? "?").join("")]);
  }
  return Object.fromEntries(predictions);
}

/** @type {Sign[]} */
const SIGNS = ["+", "-", "0", "?"];

/** @param {number} mark A `slopes::Mark`. */
function signOf(mark) {
  return SIGNS[Math.min(mark, SIGNS.length - 1)];
}

const SIGN_BYTES = Uint8Array.from({ length: 256 }, (_, mark) => signOf(mark).charCodeAt(0));

/**
 * Overwrites the marks. A plain loop is several times as fast as `map`.
 * @param {Uint8Array} marks
 */
function signsOf(marks) {
  for (let row = 0; row < marks.length; row++) marks[row] = SIGN_BYTES[marks[row]];
  return new TextDecoder().decode(marks);
}

/**
 * @param {any} found A `directions::Directions`.
 * @returns {Directions}
 */
function unpackDirections({ inputs, joint, ...rest }) {
  /** @type {string[]} */
  const names = inputs.map((/** @type {any} */ { input }) => input);
  const jointRule = (/** @type {any} */ { when, signs, ...facts }) => ({
    when: when.map(unpackCondition),
    signs: Object.fromEntries(names.map((name, index) => [name, signs[index]])),
    ...facts,
  });
  return {
    byInput: Object.fromEntries(names.map((name, index) => [name, unpackInput(inputs[index])])),
    joint: joint && { rules: joint.rules.map(jointRule), tree: unpackTree(joint.tree.nodes) },
    ...rest,
  };
}

/**
 * @param {any} found A `directions::InputDirections`.
 * @returns {InputDirections}
 */
function unpackInput({ slopes, marks, counts, doubts, summary, model, ruleList }) {
  const rule = (/** @type {any} */ { when, signs, ...facts }) => ({
    when: when.map(unpackCondition),
    sign: signs[0],
    ...facts,
  });
  return {
    slopes: unpackNumbers(slopes),
    signs: signsOf(marks),
    counts: { "+": counts[0], "-": counts[1], 0: counts[2], "?": counts[3] },
    doubts,
    summary,
    rules: model?.rules.map(rule) ?? [],
    tree: model && unpackTree(model.tree.nodes),
    ruleList: ruleList.map(rule),
  };
}

/**
 * @param {any[]} nodes
 * @returns {Tree}
 */
function unpackTree(nodes, index = 0) {
  const { leaf, split } = nodes[index];
  const branch = (/** @type {any} */ { when, node }) => ({
    when: unpackCondition(when),
    tree: unpackTree(nodes, node),
  });
  return split ? { branches: split.map(branch) } : { rule: leaf };
}

/**
 * @param {any} condition A `tree::Condition`.
 * @returns {Condition}
 */
function unpackCondition({ column, test, orMissing }) {
  const [[op, value]] = Object.entries(test);
  return /** @type {Condition} */ ({ column, op, value, ...(orMissing && { orMissing }) });
}
