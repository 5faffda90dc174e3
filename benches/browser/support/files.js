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

/** Runs in the browser. Drops `window.file` on the page. */
export function dropFile() {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(window.file);
  window.dispatchEvent(new DragEvent("drop", { dataTransfer }));
}
