// Playwright can't drive a stock Firefox, so a page does the steps itself and reports to its server.

import { spawn } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { firefoxPath } from "./support/browsers.js";
import { expect } from "./support/index.js";
import { test, writeFiles } from "./support/scratch.js";

async function bothJobs({ readTable, findDirections, findFormulas }) {
  const table = await readTable(await (await fetch("data/auto-mpg.csv")).blob());
  const job = { target: "mpg", inputs: ["weight", "year"] };
  const { byInput } = await findDirections(table, job);
  const { front } = await findFormulas(table, { ...job, seed: 7, evaluations: 30_000 });
  return { signs: byInput.weight.signs, front: front.map((member) => member.text) };
}

async function inFirefox(bothJobs) {
  const shown = (fragment, find) =>
    new Promise((resolve) => {
      const frame = Object.assign(document.createElement("iframe"), {
        src: `./${fragment}`,
        width: 1300,
        height: 800,
      });
      document.body.append(frame);
      setInterval(() => find(frame.contentDocument) && resolve(find(frame.contentDocument)), 100);
    });
  return {
    api: await bothJobs(await import("./slopewise.js")),
    direction: await shown("", (page) => page.body?.innerText.match(/period rises with length/i)?.[0]),
    formula: await shown("#lesson=ellipse", (page) => page.querySelector(".results math")?.textContent),
  };
}

test("both jobs run in Firefox, with the same answers as in Chromium", async ({ api, scratch, host }) => {
  cpSync("dist", join(scratch, "site"), { recursive: true });
  writeFiles(scratch, {
    "site/steps.html": `<!doctype html><meta charset="utf-8"><body><script type="module">
      const report = await (${inFirefox})(${bothJobs}).catch((error) => ({ error: error.message }));
      fetch("report?" + encodeURIComponent(JSON.stringify(report)));
    </script>`,
    // Without name lookups, Firefox calls no other host.
    "profile/user.js": 'user_pref("network.dns.disabled", true);',
  });
  const site = await host(join(scratch, "site"));
  const options = [
    "--headless",
    "--no-remote",
    "--profile",
    join(scratch, "profile"),
    `${site.url}steps.html`,
  ];
  const firefox = spawn(firefoxPath(), options, { env: { ...process.env, HOME: scratch }, stdio: "ignore" });
  const closed = new Promise((resolve) => firefox.on("close", resolve));
  try {
    const sent = () => site.requests.find((request) => request.includes("report?"));
    await expect.poll(sent, { timeout: 80_000 }).toBeDefined();
    expect(JSON.parse(decodeURIComponent(sent().split("?")[1]))).toEqual({
      api: await api.evaluate(`(${bothJobs})(slopewise)`),
      direction: expect.stringMatching(/rises/),
      formula: expect.stringMatching(/\w/),
    });
  } finally {
    firefox.kill();
    await closed;
  }
});
