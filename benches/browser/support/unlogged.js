// Starts a Chromium whose requests aren't logged.
//
// Playwright turns on the debugger's network log, which keeps every response in the page's own process. That
// would count as the page's leak, and Playwright has no setting for it.

import { chromium } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromiumOptions } from "../../../tests/browser/support/browsers.js";

const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** Gives `use` the browser, and closes it afterward. */
export async function withUnloggedBrowser(use) {
  const profile = await mkdtemp(join(tmpdir(), "slopewise-"));
  const child = spawn(chromiumOptions().executablePath, [...FLAGS, `--user-data-dir=${profile}`], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  const [commands, replies] = child.stdio.slice(3);
  const transport = {
    send(message) {
      const method = message.method === "Network.enable" ? "Network.disable" : message.method;
      commands.write(`${JSON.stringify({ ...message, method })}\0`);
    },
    close: () => commands.end(),
  };
  let unfinished = "";
  replies.setEncoding("utf8").on("data", (text) => {
    const messages = (unfinished + text).split("\0");
    unfinished = messages.pop();
    for (const message of messages) transport.onmessage?.(JSON.parse(message));
  });
  try {
    return await use(await chromium.connectOverCDP(transport));
  } finally {
    transport.close();
    await once(child, "close");
    await rm(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}
