import { expect, test } from "./support/index.js";

test.beforeEach(({ api }) =>
  api.evaluate(async () => {
    window.cars = await window.slopewise.readTable(await (await fetch("data/auto-mpg.csv")).blob());
  }),
);

test("a quick call is answered while a search holds the same worker", async ({ api }) => {
  const outcome = await api.evaluate(async () => {
    const { slopewise, cars } = window;
    const stop = new AbortController();
    const search = slopewise.findFormulas(cars, {
      target: "mpg",
      seconds: 600,
      workers: 1,
      signal: stop.signal,
    });
    const doubled = await slopewise.evaluate("2*cylinders", cars);
    stop.abort();
    return [doubled[0], await search.catch((error) => error.name)];
  });
  expect(outcome).toEqual([8, "AbortError"]);
});

test("a job whose worker crashes is run again on a new one, with the same result", async ({ api }) => {
  const search = () =>
    api.evaluate(async () => {
      const options = {
        target: "mpg",
        evaluations: 200_000,
        workers: 2,
        onProgress: () => (window.isRunning = true),
      };
      const { front } = await window.slopewise.findFormulas(window.cars, options);
      window.isRunning = false;
      return front.map((member) => member.text);
    });
  const undisturbed = await search();
  const [victim] = api.workers();
  const disturbed = search();
  await api.waitForFunction(() => window.isRunning);
  await victim.evaluate(() => reportError(new Error("out of memory"))).catch(() => {});
  expect(await disturbed).toEqual(undisturbed);
  expect(api.workers()).not.toContain(victim);
});

test("a worker that can't hear Stop is replaced, and the calls behind it go on", async ({ api }) => {
  const [stuck] = api.workers();
  await stuck.evaluate(() => {
    Blob.prototype.arrayBuffer = () => {
      for (;;);
    };
  });
  const derivative = await api.evaluate(async () => {
    const signal = AbortSignal.timeout(300);
    await window.slopewise.readTable(new Blob(["x,y\n1,2"]), { signal }).catch(() => {});
    return window.slopewise.differentiate("x^2", "x");
  });
  expect(derivative).toBe("2*x");
});

test("large tables that are sent at once don't mix, even if one is given up", async ({ api }) => {
  const sums = await api.evaluate(async () => {
    const { evaluate, findDirections } = window.slopewise;
    const column = (name, value) => ({ name, kind: "number", values: new Float64Array(600_000).fill(value) });
    const table = (value) => ({ columns: [column("a", value), column("b", value), column("c", value)] });
    const first = evaluate("a + b + c", table(1));
    findDirections(table(2), { target: "a", signal: AbortSignal.timeout(1) }).catch(() => {});
    const values = await Promise.all([first, evaluate("a + b + c", table(3))]);
    return values.map((column) => column.at(-1));
  });
  expect(sums).toEqual([3, 9]);
});

test("a malformed call is refused with its cause, and the next one works", async ({ api }) => {
  const messages = await api.evaluate(async () => {
    const { slopewise, cars } = window;
    const column = (name, ...values) => ({ name, kind: "number", values });
    const calls = [
      slopewise.findDirections(undefined, { target: "mpg" }),
      slopewise.findDirections(cars, { target: "mpg", workers: 0 }),
      slopewise.findDirections(cars, { target: "mpg", method: "circle" }),
      slopewise.findFormulas(cars, { target: "mpg", signal: AbortSignal.abort() }),
      slopewise.evaluate("a", { columns: [column("a", 1), column("b", 1, 2)] }),
      slopewise.evaluate("a", { columns: [column("a", 1), column("a", 2)] }),
      slopewise.evaluate("a + 1", { columns: [column("a", 1, null)] }),
    ];
    return Promise.all(calls.map((call) => call.then(String, (error) => error.message)));
  });
  const causes = [
    "list of columns",
    '"workers"',
    "circle",
    "stopped",
    '"b" has 2 rows',
    'named "a"',
    "2,NaN",
  ];
  expect(messages).toEqual(causes.map((cause) => expect.stringContaining(cause)));
});
