// Finds the installed browsers: on PATH, or where CHROMIUM and FIREFOX say.

import { execFileSync } from "node:child_process";

function onPath(name) {
  return execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();
}

export function chromiumOptions() {
  return { executablePath: process.env.CHROMIUM ?? onPath("chromium") };
}

export function firefoxPath() {
  return process.env.FIREFOX ?? onPath("firefox-esr");
}
