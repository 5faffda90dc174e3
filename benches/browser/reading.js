// How fast tables are read through the API, and opened, saved and restored in the page.

import { dropFile } from "./support/files.js";

const MEGABYTES = 100;

/** Runs in the browser. Leaves the file in `window.file`. */
function makeFile({ form, rows }) {
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const whole = (limit) => Math.floor(random() * limit);
  const decimal = () => (200 * random() - 100).toFixed(5);
  const mixed = [
    () => new Date(1.7e12 + whole(1000) * 864e5).toISOString().slice(0, 10),
    () => `"group ${whole(20)}"`,
    () => `$${(900 * random()).toFixed(2)}`,
  ];
  const [columns, separator, cell] = {
    Decimals: [10, ",", decimal],
    "1,000 columns": [1000, ",", decimal],
    "Full precision": [10, ",", () => random() / 7],
    "Decimal commas": [10, ";", () => decimal().replace(".", ",")],
    "Dates, labels and money": [10, ",", (column) => mixed[column]?.() ?? (whole(20) ? decimal() : "NA")],
    "A name in each row": [10, ",", (column) => (column ? decimal() : `person ${whole(2e9)}`)],
  }[form];
  const line = (cell) => `${Array.from({ length: columns }, (_, column) => cell(column)).join(separator)}\n`;
  const parts = [line((column) => `x${column}`)];
  const length = 10_000 / columns;
  for (let size = 0; rows.count ? (parts.length - 1) * length < rows.count : size < rows.bytes;) {
    parts.push(new Blob(Array.from({ length }, () => line(cell))));
    size += parts.at(-1).size;
  }
  window.file = new File(parts, "table.csv");
}

async function timeReading() {
  const start = performance.now();
  const table = await window.slopewise.readTable(window.file);
  return { rows: table.columns[0].values.length, seconds: (performance.now() - start) / 1000 };
}

async function timePage(page, url) {
  const seconds = async (action) => {
    const start = performance.now();
    await action();
    return ((performance.now() - start) / 1000).toFixed(2);
  };
  const shown = () => page.getByText("1,000,000 rows, 10 columns").waitFor({ timeout: 120_000 });
  await page.goto(url);
  await page.getByRole("button", { name: "Table and columns" }).waitFor();
  await page.evaluate(makeFile, { form: "Decimals", rows: { count: 1_000_000 } });
  const opening = await seconds(async () => {
    await page.evaluate(dropFile);
    await shown();
  });
  // The page objects to being closed until the table is stored.
  const isSaved = () => window.dispatchEvent(new Event("beforeunload", { cancelable: true }));
  const saving = await seconds(() => page.waitForFunction(isSaved, null, { polling: 50, timeout: 120_000 }));
  const restoring = await seconds(() => page.reload().then(shown));
  await page.close();
  return [opening, saving, restoring];
}

export default async function ({ api, page, url, printTable }) {
  const forms = [
    "Decimals",
    "1,000 columns",
    "Full precision",
    "Decimal commas",
    "Dates, labels and money",
    "A name in each row",
  ];
  const cases = [["Decimals", MEGABYTES / 10], ...forms.map((form) => [form, MEGABYTES])];
  const results = [];
  await api.evaluate(() => window.slopewise.readTable("x\n1"));
  for (const [form, megabytes] of cases) {
    await api.evaluate(makeFile, { form, rows: { bytes: megabytes * 1e6 } });
    const { rows, seconds } = await api.evaluate(timeReading);
    results.push([form, megabytes, rows, seconds.toFixed(2), Math.round(megabytes / seconds)]);
  }
  printTable(["readTable", "MB", "Rows", "Seconds", "MB/s"], results);
  printTable(
    ["The page, seconds", "Open", "Autosave", "Reload"],
    [["1,000,000 × 10", ...(await timePage(page, url))]],
  );
}
