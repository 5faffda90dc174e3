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
