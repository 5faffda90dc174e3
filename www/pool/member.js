// One worker, and the jobs that it is part of. `src/worker/` is the other end of the messages.

/** @import { Order, Reply, TableSource } from "./pool.js" */

import { buffersIn, bytesIn } from "./buffers.js";
import { giveWay } from "./turn.js";

/** A worker that hasn't acknowledged a stop by now is stuck, and is replaced. */
const STOP_PATIENCE_MS = 2000;
/** The same for a job that reads a file, as a workbook is unpacked in one go that hears nothing. */
const FILE_PATIENCE_MS = 120;
/** WebAssembly memory never shrinks, so an idle worker is dismissed to give it back. */
const IDLE_MS = 120_000;
/** Copying more of a table than this in one go would hold up the page. */
const PARCEL_BYTES = 4e6;

export class Member {
  alive = true;
  /** @type {Map<number, { order: Order, listener: (reply: Reply) => void }>} */
  #jobs = new Map();
  /** @type {Map<number, ReturnType<typeof setTimeout>>} */
  #stopTimers = new Map();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #idleTimer;
  /** @type {TableSource | undefined} */
  #kept;
  /** Jobs are sent one after another, so that the columns of two tables never mix. */
  #sending = Promise.resolve();
  /** @type {ArrayBufferLike[] | undefined} Those that have come back, while a table is being sent. */
  #spares;
  #worker;

  /**
   * @param {Worker} worker
   * @param {WebAssembly.Module} module
   */
  constructor(worker, module) {
    this.#worker = worker;
    worker.onmessage = ({ data }) => this.#receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.#dismiss("crashed", event.message || "it could not be started");
    };
    worker.postMessage(module);
  }

  /**
   * Resolves once the worker has been sent all of the job.
   * @param {{ job: number, rank: number, peers: MessagePort[], began?: number }} seat
   * @param {Order} order
   * @param {(reply: Reply) => void} listener
   */
  async start(seat, order, listener) {
    const { job, peers } = seat;
    clearTimeout(this.#idleTimer);
    this.#jobs.set(job, { order, listener });
    const sent = this.#sending.then(async () => {
      const { task, options, table, keep = false } = order;
      const isNew = table !== undefined && table !== this.#kept;
      if (isNew) await this.#sendTable(job, table, keep);
      if (!this.#jobs.has(job)) return;
      const file = givable(order.file);
      this.send({ start: { ...seat, task, options, keep, file } }, [...peers, ...buffersIn(file)]);
      if (keep) this.#kept = table;
    });
    this.#sending = sent.catch(() => {});
    return sent;
  }

  /**
   * Gives up if the job is left meanwhile.
   * @param {number} job
   * @param {TableSource} table
   * @param {boolean} keep
   */
  async #sendTable(job, table, keep) {
    if (!this.#jobs.has(job)) return;
    this.send({ table: { job, keep } });
    if (keep) this.#kept = undefined;
    this.#spares = [];
    for (let next = 0; next < table.columns && this.#jobs.has(job);) {
      const columns = [];
      for (let bytes = 0; next < table.columns && bytes < PARCEL_BYTES; bytes += bytesIn(columns.at(-1))) {
        columns.push(table.copy(next++, this.#spares));
      }
      this.send({ columns }, buffersIn(columns));
      if (next < table.columns) await giveWay();
    }
    this.#spares = undefined;
  }

  /**
   * @param {object} request
   * @param {Transferable[]} [transfer]
   */
  send(request, transfer = []) {
    this.#worker.postMessage(request, transfer);
  }

  /**
   * Leaves a job, stopping it if it still runs here.
   * @param {number} job
   */
  leave(job) {
    const order = this.#jobs.get(job)?.order;
    if (!order) return;
    this.#forget(job);
    this.send({ stop: { job } });
    // Earlier jobs may be what keeps the worker busy, and must not be lost. Later ones haven't begun.
    const earlier = [...this.#jobs.keys()];
    const wait = () =>
      this.#stopTimers.set(job, setTimeout(giveUp, order.file ? FILE_PATIENCE_MS : STOP_PATIENCE_MS));
    const giveUp = () =>
      earlier.some((other) => this.#jobs.has(other)) ? wait() : this.#dismiss("replaced", "it was stuck");
    wait();
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if (reply.kind === "crashed") return this.#dismiss("crashed", reply.message);
    if (reply.kind === "emptied") return void this.#spares?.push(...buffersIn(reply.parcel));
    if (reply.kind === "stopped") {
      clearTimeout(this.#stopTimers.get(reply.job));
      this.#stopTimers.delete(reply.job);
      return;
    }
    const listener = this.#jobs.get(reply.job)?.listener;
    if (reply.kind === "done" || reply.kind === "failed") this.#forget(reply.job);
    listener?.(reply);
  }

  /** @param {number} job */
  #forget(job) {
    this.#jobs.delete(job);
    if (this.#jobs.size > 0) return;
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.#dismiss("replaced", "it was idle"), IDLE_MS);
  }

  /**
   * @param {"crashed" | "replaced"} kind
   * @param {string} message
   */
  #dismiss(kind, message) {
    this.alive = false;
    this.#kept = undefined;
    this.#worker.terminate();
    [this.#idleTimer, ...this.#stopTimers.values()].forEach((timer) => clearTimeout(timer));
    const jobs = [...this.#jobs];
    this.#jobs.clear();
    for (const [job, { listener }] of jobs) listener({ kind, job, message });
  }
}

/**
 * Bytes of its own that a worker can be handed, which is quicker than cloning. It reads a Blob for itself.
 * @param {Order["file"]} file
 */
function givable(file) {
  if (typeof file === "string") return new TextEncoder().encode(file);
  return file instanceof Uint8Array ? new Uint8Array(file) : file;
}
