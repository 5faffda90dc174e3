import { makeUniformTable } from "./files.js";

/**
 * Times `findDirections` in the page `api`, on a uniform table. Resolves to the best of the runs that start within
 * `patience` milliseconds, or to `null` if the method refuses a table of that size.
 */
export async function timeDirections(api, { rows, inputs, smooth, patience = 1000, ...options }) {
  await api.evaluate(makeUniformTable, { rows, inputs, smooth });
  const time = async ({ patience, options }) => {
    const runs = [];
    do {
      const start = performance.now();
      try {
        await window.slopewise.findDirections(window.table, { target: "y", ...options });
      } catch (error) {
        if (error.message.includes("is limited to")) return null;
        throw error;
      }
      runs.push(performance.now() - start);
    } while (runs.length < 5 && runs.reduce((sum, run) => sum + run) < patience);
    return Math.min(...runs);
  };
  return api.evaluate(time, { patience, options });
}

export const METHOD_NAMES = { triangle: "First Triangle", star: "Star", tube: "Tube", auto: "Auto" };

export function grouped(number) {
  return number.toLocaleString("en-US");
}
