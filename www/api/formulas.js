// The JavaScript API for finding and scoring formulas.

import { call } from "./call.js";
import { unpackFindings } from "./findings.js";

/** @import { Running, Table } from "./call.js" */

/**
 * What is known before the search, by column name.
 * @typedef {object} SearchKnowledge
 * @property {Record<string, "+" | "-" | "0">} [directions] Every formula is proved never to fall ("+") or never to
 *   rise ("-") with the input, over its known range or else that of the training rows. "0" leaves the input out.
 * @property {Record<string, [number | null, number | null]>} [ranges] Every formula found is defined throughout.
 *   `null` is unbounded. With a range for a numeric target, every formula found is proved to stay within it.
 *   Ranges that reach beyond the data also favor plain formulas that stay tame there.
 * @property {string[]} [observed] The inputs whose directions hold only over the training rows' range, as learned ones do.
 * @property {string[]} [formulas] Starting formulas. Each stays on the front until one that is no larger scores as well.
 * @property {string[]} [terms] Building blocks, such as `sqrt(1 - v^2/c^2)`, which are tried first.
 */

/**
 * @typedef {object} SearchOptions
 * @property {string} target
 * @property {string[]} [inputs] Default: every other usable column.
 * @property {string} [positive] The class where f > 0, against the rest. Default: the second of two classes, or each
 *   of three or more in turn.
 * @property {string[]} [operators] From + - * / square pow sqrt exp log sin cos tanh abs min max. Default:
 *   + - * / sin cos exp log sqrt square.
 * @property {Record<string, number>} [costs] What an operator adds to a formula's cost, where that isn't 1.
 * @property {number} [maxSize] The largest cost, which is the size unless `costs` are set. Default 64.
 * @property {number} [seconds] The search ends at this time or at `evaluations`. With neither it takes 3 s at most.
 * @property {number} [evaluations] With `seed`, this fixes the result on any machine and for any number of workers.
 * @property {number} [stopAt] Ends the search once the suggested formula has this training score.
 * @property {number} [seed] A whole number. Default 1.
 * @property {number} [holdout] The share of rows kept for testing, or 0 for none. Default 0.25.
 * @property {"accuracy" | "balancedAccuracy"} [metric] How classes are scored. Numbers are scored by R².
 * @property {SearchKnowledge} [knowledge]
 */

/**
 * How a formula does on the training or the test rows.
 * @typedef {object} ScoreDetails
 * @property {number} rows
 * @property {number} undefined Rows where the formula has no value. Each is a wrong class, or makes R² -Infinity.
 * @property {{ truePositives: number, falsePositives: number, falseNegatives: number, trueNegatives: number } | null} confusion
 * @property {number | null} auc The area under the ROC curve.
 * @property {{ mean: number, rootMeanSquare: number, meanAbsolute: number, largestAbsolute: number } | null} residuals
 */

/**
 * @typedef {object} FrontMember
 * @property {string} text
 * @property {number} size The node count of the text.
 * @property {number} cost The size with each operator counted at its cost.
 * @property {number} trainScore Accuracy, balanced accuracy or R².
 * @property {number | null} testScore
 * @property {ScoreDetails} train
 * @property {ScoreDetails | null} test
 */

/**
 * The scores of always answering the training rows' commonest class, or their mean.
 * @typedef {{ trainScore: number, testScore: number | null }} Baseline
 */

/**
 * @typedef {object} Front
 * @property {FrontMember[]} front By rising cost and training score.
 * @property {number} suggested An index into `front`, chosen from the training rows alone.
 * @property {Baseline} baseline
 */

/**
 * Gives each row the class whose suggested formula, times its weight, is largest.
 * @typedef {object} ClassCombination
 * @property {string[]} classes
 * @property {number[]} weights
 * @property {number} trainScore
 * @property {number | null} testScore
 * @property {Baseline} baseline
 * @property {number[][]} trainConfusion Counts by true class, then by given class.
 * @property {number[][] | null} testConfusion
 */

/**
 * @typedef {object} SearchSummary
 * @property {string | null} positive The class where the formulas of `front` are above 0.
 * @property {string | null} negative
 * @property {"accuracy" | "balancedAccuracy" | "r2"} metric
 * @property {Record<string, Front>} [byClass] With three or more classes and no `positive`: each against the rest.
 * @property {ClassCombination} [combination] The classes' suggested formulas as one classifier.
 * @property {string[]} inputs The columns that formulas could use.
 * @property {{ train: number, test: number, missingTarget: number, missingInput: number }} rows
 * @property {string[]} notes What was left out and why, and knowledge that the data contradict.
 * @property {number} evaluations Passing this count with the same seed replays the run.
 * @property {number} seconds
 * @property {"seconds" | "evaluations" | "quality" | "exact" | null} ended Why it ended, or null while it runs.
 */

/** @typedef {Front & SearchSummary} Formulas */

/**
 * Finds short formulas that separate the target's classes or fit its numbers. Progress reports hold the result so far.
 * @param {Table} table
 * @param {SearchOptions & Running<Formulas>} options
 * @returns {Promise<Formulas>}
 */
export function findFormulas(table, options) {
  return call("findFormulas", options, { table, shared: true, unpack: unpackFindings });
}

/**
 * Scores a formula on the rows and by the measure of a search with the same options.
 * @param {string} formula
 * @param {Table} table
 * @param {SearchOptions & { refit?: boolean, signal?: AbortSignal }} options With `refit`, the formula's constants are
 *   first fitted to the training rows, unless that would lower its score.
 * @returns {Promise<FrontMember>}
 */
export function scoreFormula(formula, table, { refit, signal, ...search }) {
  return call("scoreFormula", { formula, refit, search, signal }, { table });
}

/**
 * The indexes of the rows that every search for this target holds out.
 * @param {Table} table
 * @param {Pick<SearchOptions, "target" | "holdout">} options
 * @returns {Promise<number[]>}
 */
export function heldOutRows(table, { target, holdout }) {
  return call("heldOutRows", { target, holdout }, { table });
}
