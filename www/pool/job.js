// One task on its crew of workers. Invariant: once it has ended, its callbacks are never called again.

/** @import { Member } from "./member.js" */
/** @import { Order, Pool, Reply } from "./pool.js" */

import { bytesIn } from "./buffers.js";
import { connect } from "./peers.js";

/** A larger table or result takes a while to copy. */
const LARGE_BYTES = 10e6;

let lastId = 0;

export class Job {
  #id = 0;
  /** @type {Member[]} */
  #crew = [];
  /** @type {"running" | "paused" | "stepping" | "ended"} */
  #state = "running";
  #crashedBefore = false;
  /** @type {(output: unknown) => void} */
  #resolve = () => {};
  /** @type {(error: unknown) => void} */
  #reject = () => {};
  #pool;
  #order;

  /**
   * @param {Pool} pool
   * @param {Order} order
   */
  constructor(pool, order) {
    this.#pool = pool;
    this.#order = order;
    /** @type {Promise<unknown>} */
    this.result = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
    this.#start().catch((error) => this.#fail(error));
  }

  stop() {
    this.#fail(new DOMException("The job was stopped.", "AbortError"));
  }

  pause() {
    this.#become("paused");
  }

  resume() {
    this.#become("running");
  }

  /** Runs until the next partial result, then pauses. */
  step() {
    this.#become("stepping");
  }

  /** @param {"running" | "paused" | "stepping"} state */
  #become(state) {
    if (this.#state === "ended") return;
    this.#state = state;
    for (const member of this.#crew) member.send({ pause: { job: this.#id, paused: state === "paused" } });
  }

  async #start() {
    const crew = await this.#pool.crewFor(this.#order);
    if (this.#state === "ended") return;
    const job = (this.#id = ++lastId);
    this.#crew = crew;
    const ports = connect(crew.length);
    // Copying a large table takes a good share of a short time budget, so the job's clock counts it.
    const began = (this.#order.table?.bytes ?? 0) > LARGE_BYTES ? Date.now() : undefined;
    const start = (/** @type {Member} */ member, /** @type {number} */ rank) =>
      member.start({ job, rank, peers: ports[rank], began }, this.#order, (reply) =>
        this.#receive(rank, reply),
      );
    await Promise.all(crew.map(start));
    if (this.#state === "paused") this.pause();
  }

  /**
   * @param {number} rank
   * @param {Reply} reply
   */
  #receive(rank, reply) {
    switch (reply.kind) {
      case "progress":
        return this.#order.onProgress?.({ stage: reply.stage, fraction: reply.fraction });
      case "partial":
        if (this.#state === "stepping") this.pause();
        return this.#order.onPartial?.(reply.output);
      case "done":
        return rank === 0 && this.#finish(reply.output).catch((error) => this.#fail(error));
      case "failed":
        return this.#fail(new Error(reply.message));
      case "crashed":
        return this.#recover(reply.message);
      case "replaced":
        return this.#restart();
    }
  }

  /** @param {unknown} output */
  async #finish(output) {
    this.#end();
    const bytes = bytesIn(output);
    if (bytes > LARGE_BYTES) await this.#order.makeRoom?.(bytes);
    this.#resolve(output);
  }

  /**
   * Tasks have no side effects, and the crash may have been another job's, so it is worth one more try.
   * @param {string} cause
   */
  #recover(cause) {
    if (this.#crashedBefore) {
      this.#fail(new Error(`A worker failed (${cause}). If the table is large, try fewer rows or columns.`));
      return;
    }
    this.#crashedBefore = true;
    this.#restart();
  }

  #restart() {
    this.#disband();
    this.#start().catch((error) => this.#fail(error));
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#reject(error);
    this.#end();
  }

  #end() {
    this.#state = "ended";
    this.#disband();
  }

  #disband() {
    for (const member of this.#crew.splice(0)) member.leave(this.#id);
  }
}
