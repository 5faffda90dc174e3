/** Runs in the browser. Leaves `window.file`. Past three inputs, one is a category, one has ties and one has gaps. */
export function makeMixedFile([rows, inputs]) {
  let state = 7;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const line = () => {
    const x = Array.from({ length: inputs }, () => 4 * random() - 2);
    const y = x[0] * Math.exp(x.at(-1) / 2) + Math.abs(x[inputs >> 1]) + random() / 5;
    const cells = x.map((value) => value.toFixed(5));
    if (inputs > 3)
      cells.splice(1, 3, `kind ${Math.round(x[1]) + 2}`, Math.round(x[2]), x[3] > 1.9 ? "" : cells[3]);
    return `${cells},${y.toFixed(5)}\n`;
  };
  const parts = [`${Array.from({ length: inputs }, (_, input) => `x${input}`)},y\n`];
  for (let row = 0; row < rows; row += 100)
    parts.push(new Blob([Array.from({ length: 100 }, line).join("")]));
  window.file = new File(parts, "table.csv");
}

/**
 * Runs in the browser. Leaves `window.table`, with uniform random inputs `x0`, `x1`… and a target `y`, which is
 * random too unless `smooth` is set.
 */
export function makeUniformTable({ rows, inputs, smooth }) {
  let state = 7;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const column = (name, value) => ({ name, kind: "number", values: new Float64Array(rows).map(value) });
  const columns = Array.from({ length: inputs }, (_, index) => column(`x${index}`, random));
  const wave = (_, row) => columns.reduce((y, { values }) => Math.sin(y + 2 * values[row]), 0);
  window.table = { columns: [...columns, column("y", smooth ? wave : random)] };
}

/** Runs in the browser. Drops `window.file` on the page. */
export function dropFile() {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(window.file);
  window.dispatchEvent(new DragEvent("drop", { dataTransfer }));
}
