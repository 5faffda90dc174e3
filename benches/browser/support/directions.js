/**
 * Times `findDirections` in the page `api`, on uniform random inputs `x0`, `x1`… and a target `y`. The target
 * is random too, unless `smooth` is set. Resolves to the best of the runs that start within `patience`
 * milliseconds, or to `null` if the method refuses a table of that size.
 */
export function timeDirections(api, { rows, inputs, smooth = false, patience = 1000, ...options }) {
  const time = async ({ rows, inputs, smooth, patience, options }) => {
    const column = (name, value) => ({ name, kind: "number", values: new Float64Array(rows).map(value) });
    const columns = Array.from({ length: inputs }, (_, index) => column(`x${index}`, Math.random));
    const wave = (_, row) => columns.reduce((y, { values }) => Math.sin(y + 2 * values[row]), 0);
    const table = { columns: [...columns, column("y", smooth ? wave : Math.random)] };
    const runs = [];
    do {
      const start = performance.now();
      try {
        await window.slopewise.findDirections(table, { target: "y", ...options });
      } catch (error) {
        if (error.message.includes("is limited to")) return null;
        throw error;
      }
      runs.push(performance.now() - start);
    } while (runs.length < 5 && runs.reduce((sum, run) => sum + run) < patience);
    return Math.min(...runs);
  };
  return api.evaluate(time, { rows, inputs, smooth, patience, options });
}

export const METHOD_NAMES = { triangle: "First Triangle", star: "Star", tube: "Tube", auto: "Auto" };

export function grouped(number) {
  return number.toLocaleString("en-US");
}
