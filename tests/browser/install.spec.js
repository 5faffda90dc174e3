// The ways in that the manual describes, each tried outside the checkout.

import { execSync, spawn } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { createServer as createPortFinder } from "node:net";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build, createServer } from "vite";
import { expect } from "./support/index.js";
import { snippets } from "./support/manual.js";
import { test, writeFiles } from "./support/scratch.js";

const checkout = resolve(".");
const [UNPACK, INSTALL] = snippets("hosting", "sh");
const [BOTH_JOBS] = snippets("api", "js");

const run = (command, cwd, env = {}) =>
  execSync(command, { cwd, encoding: "utf8", stdio: "pipe", env: { ...process.env, ...env } });
const pack = (folder) => run(`npm pack --silent --pack-destination "${folder}" ./dist`, checkout);

async function expectBothJobsInThePage(page, url) {
  await page.goto(url);
  await expect(page.locator("body")).toContainText(/period rises with length/i);
  await page.getByRole("radio", { name: "Formulas", exact: true }).check();
  await expect(page.locator(".results math").first()).toBeVisible();
}

test("the unpacked archive serves both jobs", async ({ page, scratch, host }) => {
  expect(pack(scratch)).toMatch(/^slopewise-\d+\.\d+\.\d+\.tgz/);
  run(UNPACK.split("\n")[0], scratch);
  await expectBothJobsInThePage(page, (await host(join(scratch, "package"))).url);
});

test("a Vite project that installs the archive type-checks and runs the manual's example", async ({
  page,
  scratch,
  host,
}) => {
  pack(scratch);
  writeFiles(scratch, {
    "package.json": '{ "type": "module" }',
    "index.html": '<link rel="icon" href="data:,"><script type="module" src="./main.ts"></script>',
    "main.ts": BOTH_JOBS,
    "public/pendulum.csv": readFileSync("www/data/pendulum.csv"),
  });
  run(INSTALL, scratch, { npm_config_offline: "true", npm_config_audit: "false" });
  run(
    `"${checkout}/node_modules/.bin/tsc" --noEmit --strict --target es2022 --module esnext --moduleResolution bundler main.ts`,
    scratch,
  );

  const expectBothJobs = async (url) => {
    const lines = [];
    page.on("console", (message) => lines.push(message.text()));
    await page.goto(url);
    await expect.poll(() => lines.join("\n")).toMatch(/period rises with length[^]*sqrt\(.*length/i);
  };
  const project = { root: scratch, base: "./", configFile: false, logLevel: "warn" };
  await build({ ...project, build: { target: "es2022" } });
  await expectBothJobs((await host(join(scratch, "dist"))).url);

  const server = await (await createServer({ ...project, server: { host: "127.0.0.1", port: 0 } })).listen();
  await expectBothJobs(server.resolvedUrls.local[0]).finally(() =>
    page.goto("about:blank").then(() => server.close()),
  );
});

test("a crate that depends on the repository runs both jobs", async ({ scratch }) => {
  test.setTimeout(600_000);
  const dependency = snippets("hosting", "toml")[0].replace(/https:[^"]*/, pathToFileURL(checkout).href);
  writeFiles(scratch, {
    "Cargo.toml": `[package]\nname = "scratch"\nedition = "2024"\n${dependency}[profile.dev]\ndebug = false\n`,
  });
  cpSync("examples", join(scratch, "src/bin"), { recursive: true });
  cpSync("Cargo.lock", join(scratch, "Cargo.lock"));
  const example = (name) =>
    run(`cargo run --quiet --bin ${name}`, scratch, { CARGO_TARGET_DIR: join(checkout, "target/scratch") });
  expect(example("directions")).toMatch(/period rises with length/i);
  expect(example("formulas")).toMatch(/sqrt\(.*length/);
});

test("a fresh clone starts with the README's command", async ({ page, scratch }) => {
  test.setTimeout(1_200_000);
  const [command] = readFileSync("README.md", "utf8").match(/^\.\/dev serve/m);
  run(`git clone --quiet "${checkout}" .`, scratch);
  // Backdated, the clone reuses what the checkout has compiled instead of spending minutes on the same.
  run("git ls-files -z | xargs -0 touch -t 200001010000", scratch);
  const finder = createPortFinder().listen(0, "127.0.0.1");
  await new Promise((resolve) => finder.on("listening", resolve));
  const { port } = finder.address();
  finder.close();

  const env = { ...process.env, CARGO_TARGET_DIR: join(checkout, "target") };
  const server = spawn(`${command} --port ${port} 2>&1`, { cwd: scratch, env, shell: true, detached: true });
  try {
    const address = await new Promise((resolve, reject) => {
      let output = "";
      server.stdout.on("data", (text) => {
        const printed = (output += text).match(/http:\/\/127\.0\.0\.1:\d+\//);
        // Trunk goes on to serve after a failed build.
        if (printed && output.includes("ERROR")) reject(new Error(output));
        if (printed) resolve(printed[0]);
      });
      server.on("exit", () => reject(new Error(output)));
    });
    await expectBothJobsInThePage(page, address);
  } finally {
    if (server.exitCode === null) process.kill(-server.pid);
  }
});
