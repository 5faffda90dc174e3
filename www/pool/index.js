// The one pool. The build fills in the files' names, which carry a hash of their content so
// that a new page never meets an old worker. Bundlers recognize these two forms of `new URL`.

import { Job } from "./job.js";
import { Pool } from "./pool.js";

export const engine = new Pool(
  () => new Worker(new URL(BUILT.engine.script, import.meta.url), { type: "module" }),
  () => new URL(BUILT.engine.wasm, import.meta.url),
);

/** @param {import("./pool.js").Order} order */
export function startJob(order) {
  return new Job(engine, order);
}
