import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** The resident megabytes of the browser's largest page, its workers included. */
export async function megabytes(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  const pages = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const { stdout } = await promisify(execFile)("ps", ["-o", "rss=", "-p", pages.join(",")]);
  return Math.max(...stdout.trim().split(/\s+/).map(Number)) / 1024;
}

/** Runs `act`, and gives its value and the most megabytes that were seen meanwhile. */
export async function withPeak(browser, act) {
  let [peak, running] = [0, true];
  const acting = act().finally(() => (running = false));
  const pause = () => new Promise((resolve) => setTimeout(resolve, 200));
  while (running) {
    await Promise.race([acting, pause()]);
    peak = Math.max(peak, await megabytes(browser));
  }
  return [await acting, peak];
}
