// The JavaScript API for computing with a formula and reasoning about it.

import { call, unpackNumbers, unpackTable } from "./call.js";

/** @import { Running, Table } from "./call.js" */
/** @import { Formulas, SearchOptions } from "./formulas.js" */

/**
 * What a question about a formula starts from. Every option is optional.
 * @typedef {object} SubjectOptions
 * @property {string} [target] The column that names the classes. Without it they are "positive" and "negative".
 * @property {string} [positive] The class where the formula is above 0. Default: the second of two.
 * @property {number} [level] For a numeric target, the value that divides high from low. Default: the target's median.
 * @property {Record<string, [number | null, number | null]>} [ranges] What is known of the inputs, where `null` is
 *   unbounded. Default: each column's range in the table.
 * @property {Record<string, number | string>} [held] Where inputs stay while others vary. Default: the median, or the
 *   commonest label.
 */

/** @typedef {SubjectOptions & Running} ReasoningOptions */

/**
 * The formula's value on each row. It is NaN where a value that it uses is missing.
 * @param {string} formula
 * @param {Table} table
 * @param {Running} [options]
 * @returns {Promise<Float64Array>}
 */
export function evaluate(formula, table, options) {
  return call("evaluate", { ...options, formula }, { table, unpack: ({ values }) => unpackNumbers(values) });
}

/**
 * The simplified derivative by a column.
 * @param {string} formula
 * @param {string} column The name as it is in the table, without backticks.
 * @param {string} [again] Another column or the same one, for a second derivative.
 * @returns {Promise<string>}
 */
export function differentiate(formula, column, again) {
  return call("differentiate", { formula, by: typeof again === "string" ? [column, again] : [column] });
}

/**
 * Source text that defines `f(row)`, or Excel's cell formula for the table's first data row, or LaTeX.
 * @param {string} formula
 * @param {Table} table
 * @param {"python" | "r" | "javascript" | "excel" | "latex"} language
 * @returns {Promise<string>}
 */
export function exportFormula(formula, table, language) {
  return call("exportFormula", { formula, language }, { table });
}

/**
 * @typedef {object} Rewritten
 * @property {string} text The rewritten formula, or the original if that was kept.
 * @property {number} size
 * @property {number} changedRows The rows on which the rewrite would change the class, or the value beyond rounding.
 * @property {string | null} note Why the original was kept, if it was.
 */

/**
 * An equal formula that is no larger. The original is kept if a row of the table can tell the two apart.
 * @param {string} formula
 * @param {Table} table
 * @param {Running} [options]
 * @returns {Promise<Rewritten>}
 */
export function simplify(formula, table, options) {
  return call("rewriteFormula", { ...options, formula, rewrite: "simplify" }, { table });
}

/**
 * The formula multiplied out. The original is kept if a row of the table can tell the two apart.
 * @param {string} formula
 * @param {Table} table
 * @param {Running} [options]
 * @returns {Promise<Rewritten>}
 */
export function expand(formula, table, options) {
  return call("rewriteFormula", { ...options, formula, rewrite: "expand" }, { table });
}

/**
 * @typedef {object} Sensitivity
 * @property {string} input
 * @property {number | null} meanSlope Over the table's rows. A category has none.
 * @property {number} effect How far one standard deviation of the input moves the formula, on average.
 * @property {number} share Of all the inputs' effects.
 * @property {"rises" | "falls" | "steady" | "both" | "unknown"} direction The first three are proved over the ranges.
 */

/**
 * How much each of the formula's inputs matters, largest first. `scope` says which ranges an answer is for.
 * @param {string} formula
 * @param {Table} table
 * @param {ReasoningOptions} [options]
 * @returns {Promise<{ inputs: Sensitivity[], scope: string }>}
 */
export function findSensitivity(formula, table, options) {
  return ask("findSensitivity", formula, table, options);
}

/**
 * Two formulas compared, or a column and its label.
 * @typedef {{ left: string, op: "<" | "≤" | ">" | "≥" | "is", right: string, text: string }} RuleCondition
 */

/**
 * @typedef {object} Boundary
 * @property {string} input
 * @property {{ value: string, when: RuleCondition[], text: string }[]} equations The input's values on the boundary, as
 *   formulas in the other inputs. A pole isn't a boundary.
 * @property {RuleCondition[][]} cases The class is the positive one where all the conditions of some case hold.
 * @property {string} then
 * @property {string} otherwise
 * @property {string} text The rule as sentences.
 * @property {Record<string, number | string>} held The other inputs, if the boundary had to be found numerically.
 * @property {string[]} notes
 * @property {string} scope
 */

/**
 * Solves the boundary for an input, and reads it as a rule.
 * @param {string} formula
 * @param {Table} table
 * @param {ReasoningOptions & { input?: string }} [options] `input` defaults to the formula's first numeric one.
 * @returns {Promise<Boundary>}
 */
export function solveBoundary(formula, table, options) {
  return ask("solveBoundary", formula, table, options);
}

/**
 * @typedef {object} Statement
 * @property {string | null} input `null` if the statement holds throughout the ranges.
 * @property {number | null} over
 * @property {number | null} under
 * @property {string | null} label
 * @property {boolean} positive
 * @property {string} class
 * @property {string} text
 */

/**
 * Proves where one input settles the class, whatever the others are.
 * @param {string} formula
 * @param {Table} table
 * @param {ReasoningOptions} [options]
 * @returns {Promise<{ statements: Statement[], scope: string }>}
 */
export function deriveStatements(formula, table, options) {
  return ask("deriveStatements", formula, table, options);
}

/**
 * @typedef {object} Hazard
 * @property {"pole" | "undefined"} kind
 * @property {string} part The part of the formula that is zero at the pole, or negative where it is undefined.
 * @property {number[]} at The poles, if the part has only one input.
 * @property {boolean} certain False if the hazard could neither be found nor ruled out.
 * @property {string} text
 */

/**
 * Finds the poles and undefined regions inside the ranges.
 * @param {string} formula
 * @param {Table} table
 * @param {ReasoningOptions} [options]
 * @returns {Promise<{ hazards: Hazard[], scope: string }>}
 */
export function findHazards(formula, table, options) {
  return ask("findHazards", formula, table, options);
}

/**
 * A line or conic, in the inputs' own units.
 * @typedef {object} Figure
 * @property {"line" | "circle" | "ellipse" | "parabola" | "hyperbola" | "crossingLines" | "parallelLines"} curve
 * @property {[number, number]} center Or a parabola's vertex, or a point on or midway between lines.
 * @property {[number, number] | null} semiAxes An ellipse's longer one first, a hyperbola's real one first.
 * @property {number} angle Of the first axis or the lines, in degrees from the x axis.
 * @property {number | null} area
 * @property {boolean | null} positiveInside
 */

/**
 * @typedef {object} Region
 * @property {string} x
 * @property {string | null} y
 * @property {Record<string, number | string>} held
 * @property {Figure | null} figure
 * @property {{ low: number, high: number, estimate: number }} share The positive class's share of all the inputs'
 *   ranges. `low` and `high` are proved.
 * @property {number} pieces Of the positive class, in the plane.
 * @property {number} negativePieces
 * @property {string[]} sentences
 * @property {string} scope
 */

/**
 * Describes where the class is the positive one.
 * @param {string} formula
 * @param {Table} table
 * @param {ReasoningOptions & { x?: string, y?: string }} [options] The plane defaults to the first two numeric inputs.
 * @returns {Promise<Region>}
 */
export function describeRegion(formula, table, options) {
  return ask("describeRegion", formula, table, options);
}

/**
 * @typedef {object} WayOut
 * @property {string} from The row's class.
 * @property {string} to
 * @property {{ column: string, from: number | string, to: number | string }[]} changes Empty if there is no way out.
 * @property {number | null} distance In standard deviations, where a change of label counts as two.
 * @property {boolean} proved That no change is smaller by more than 1%, or that there is no way out.
 * @property {string} text
 * @property {string} scope
 */

/**
 * Finds the smallest change within the ranges that flips a row's class.
 * @param {string} formula
 * @param {Table} table
 * @param {ReasoningOptions & { row: number, fixed?: string[] }} options `row` counts from 0. `fixed` inputs stay as
 *   they are.
 * @returns {Promise<WayOut>}
 */
export function findWayOut(formula, table, options) {
  return ask("findWayOut", formula, table, options);
}

/**
 * Plain data for `predict`. It can be stored as JSON, and holds the inputs of up to 256 training rows.
 * @typedef {object} Model
 * @property {"single" | "voting" | "stacking" | "boosting" | "largest"} method
 * @property {string[]} formulas
 * @property {number[]} [weights]
 * @property {string[]} [classes] The negative and the positive class, or none for a numeric target.
 */

/**
 * @typedef {object} Combined
 * @property {Model} model
 * @property {number} trainScore
 * @property {number | null} testScore
 * @property {number} unknown The share of the held-out rows, or of all rows without a holdout, marked unknown.
 * @property {number | null} knownScore The score on the rest of those rows.
 */

/**
 * Combines formulas, learning from the training rows alone. The first combination is the best formula alone, and for
 * two or more formulas voting, stacking and boosting follow.
 * @param {string[]} formulas
 * @param {Table} table
 * @param {SearchOptions & Running & { agreement?: number }} options A class is unknown where less than the share
 *   `agreement` of the formulas agree with it. Default 1.
 * @returns {Promise<{ combinations: Combined[], metric: "accuracy" | "balancedAccuracy" | "r2" }>}
 */
export function combineFormulas(formulas, table, { agreement, signal, onProgress, ...search }) {
  return call("combineFormulas", { formulas, agreement, signal, onProgress, search }, { table });
}

/**
 * @typedef {object} Predictions
 * @property {Float64Array} values
 * @property {(string | null)[] | null} classes `null` for a numeric target, and for a row with no value.
 * @property {("undefined" | "beyond the data" | "formulas disagree" | null)[]} unknown Why not to trust a row's answer.
 */

/**
 * Predicts for a table that has the formulas' columns.
 * @param {Model | Formulas | string} model A model from `combineFormulas`, which alone knows where the data reaches; a
 *   search's result, for its suggested formulas; or a formula, for its values.
 * @param {Table} table
 * @param {Running} [options]
 * @returns {Promise<Predictions>}
 */
export function predict(model, table, options) {
  /** @param {import("../pool/pool.js").PackedColumn} column */
  const cells = (column) => unpackTable({ columns: [column] }).columns[0].values;
  /** @param {any} output */
  const unpack = ({ values, classes, unknown }) => ({
    values: unpackNumbers(values),
    classes: classes ? cells(classes) : null,
    unknown: cells(unknown),
  });
  return call("predict", { ...options, ...asModel(model) }, { table, unpack });
}

/**
 * @param {Model | Formulas | string} source
 * @returns {Model}
 */
function asModel(source) {
  if (typeof source === "string") return { method: "single", formulas: [source] };
  if (!source || !("front" in source)) return source;
  /** @param {import("./formulas.js").Front} of */
  const suggested = (of) => of.front[of.suggested].text;
  const { byClass, combination, positive, negative } = source;
  if (byClass && combination) {
    const { classes, weights } = combination;
    return { method: "largest", formulas: classes.map((name) => suggested(byClass[name])), weights, classes };
  }
  const classes = positive === null || negative === null ? [] : [negative, positive];
  return { method: "single", formulas: [suggested(source)], classes };
}

/**
 * @param {string} task
 * @param {string} formula
 * @param {Table} table
 * @param {ReasoningOptions} [options]
 */
function ask(task, formula, table, { target, positive, level, ranges, held, ...rest } = {}) {
  return call(task, { ...rest, subject: { formula, target, positive, level, ranges, held } }, { table });
}
