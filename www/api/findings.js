// Turns a search's result, as the worker sends it, into the API's.

/**
 * Leaves out the parts that only a search of three or more classes has.
 * @param {any} findings
 * @returns {import("./formulas.js").Formulas}
 */
export function unpackFindings({ byClass, combination, ...rest }) {
  return byClass ? { ...rest, byClass, combination } : rest;
}
