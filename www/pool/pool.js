// Runs jobs on a set of web workers. The page and the JavaScript API share it.
//
// It knows nothing of what a job does: it starts the same task on each member of a crew, connects
// them, and passes on what member 0 says. `src/worker/` is the other end of the messages.

/**
 * @typedef {{ labels: { text: string, lengths: Uint8Array }, codes: Uint8Array }} PackedCategory
 * @typedef {{ name: string, values: { number: Uint8Array } | { category: PackedCategory } }} PackedColumn
 * @typedef {{ columns: PackedColumn[] }} PackedTable
 *
 * @typedef {object} Order
 * @property {string} task
 * @property {unknown} options
 * @property {PackedTable} [table]
 * @property {boolean} [keep] The table never changes, so a worker that has it isn't sent it again.
 * @property {Blob | Uint8Array | string} [file]
 * @property {number} [workers]
 * @property {boolean} [scales] The work grows with the table, so a small table gets few workers by default.
 * @property {(progress: { stage: string, fraction: number }) => void} [onProgress]
 * @property {(output: unknown) => void} [onPartial]
 *
 * @typedef {{ job: number } & (
 *   | { kind: "progress", stage: string, fraction: number }
 *   | { kind: "partial" | "done", output: unknown }
 *   | { kind: "failed" | "crashed", message: string }
 *   | { kind: "stopped" })} Reply
 */

import { download } from "./download.js";

const MOST_WORKERS = 32;
const MOST_DEFAULT_WORKERS = 8;
/** Each member holds a copy of the table, so large tables get fewer members. */
const DEFAULT_CREW_BYTES = 256e6;
/** With less of the table than this to work on, a member takes longer to start than it saves. */
const LEAST_BYTES_A_MEMBER = 24e3;
/** A worker that hasn't acknowledged a stop by now is stuck, and is replaced. */
const STOP_PATIENCE_MS = 2000;
/** WebAssembly memory never shrinks, so an idle worker is dismissed to give it back. */
const IDLE_MS = 120_000;

export class Pool {
  /** @type {(Member | undefined)[]} */
  #members = [];
  /** @type {Promise<WebAssembly.Module> | undefined} */
  #module;
  #spawn;
  #wasmUrl;
  #resting = false;

  /**
   * @param {() => Worker} spawn
   * @param {() => URL} wasmUrl
   */
  constructor(spawn, wasmUrl) {
    this.#spawn = spawn;
    this.#wasmUrl = wasmUrl;
  }

  /** Compiles the engine once, so that all workers share its machine code. */
  compile() {
    this.#module ??= download(this.#wasmUrl()).then(WebAssembly.compile);
    this.#module.catch(() => (this.#module = undefined));
    return this.#module;
  }

  /**
   * Holds every job as if it were paused, or lets those go on that aren't.
   * @param {boolean} resting
   */
  rest(resting) {
    this.#resting = resting;
    for (const member of this.#members) member?.send({ rest: resting });
  }

  /**
   * @param {Pick<Order, "workers" | "table" | "scales">} order
   * @returns {Promise<Member[]>}
   */
  async crewFor({ workers, table, scales = false }) {
    const module = await this.compile();
    const size = Math.min(workers ?? defaultCrewSize(bytesIn(table), scales), MOST_WORKERS);
    return Array.from({ length: size }, (_, rank) => {
      const member = this.#members[rank];
      if (member?.alive) return member;
      const recruit = (this.#members[rank] = new Member(this.#spawn(), module));
      recruit.send({ rest: this.#resting });
      return recruit;
    });
  }
}

/** @param {PackedTable} [table] */
export function bytesIn(table) {
  const sizes = table?.columns.map(
    ({ values }) => ("number" in values ? values.number : values.category.codes).length,
  );
  return (sizes ?? []).reduce((sum, size) => sum + size, 0);
}

/**
 * @param {number} bytes
 * @param {boolean} scales
 */
function defaultCrewSize(bytes, scales) {
  const cores = navigator.hardwareConcurrency || 1;
  const worthwhile = scales ? bytes / LEAST_BYTES_A_MEMBER : Infinity;
  const affordable = DEFAULT_CREW_BYTES / bytes;
  return Math.floor(Math.min(cores, MOST_DEFAULT_WORKERS, affordable, worthwhile)) || 1;
}

/**
 * Bytes of its own that a worker can be handed, which is quicker than cloning. It reads a Blob for itself.
 * @param {Order["file"]} file
 */
function givable(file) {
  if (typeof file === "string") return new TextEncoder().encode(file);
  return file instanceof Uint8Array ? new Uint8Array(file) : file;
}

/** One worker, and the jobs that it is part of. */
export class Member {
  alive = true;
  /** @type {Map<number, (reply: Reply) => void>} */
  #listeners = new Map();
  /** @type {Map<number, ReturnType<typeof setTimeout>>} */
  #stopTimers = new Map();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #idleTimer;
  /** @type {PackedTable | undefined} */
  #kept;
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
      this.#dismiss(event.message || "it could not be started");
    };
    worker.postMessage(module);
  }

  /**
   * @param {{ job: number, rank: number, peers: MessagePort[], began?: number }} seat
   * @param {Order} order
   * @param {(reply: Reply) => void} listener
   */
  start(seat, { task, options, table, file: given, keep = false }, listener) {
    if (!this.alive) return listener({ kind: "crashed", job: seat.job, message: "it ended" });
    clearTimeout(this.#idleTimer);
    this.#listeners.set(seat.job, listener);
    const known = keep && table === this.#kept;
    const file = givable(given);
    const start = { ...seat, task, options, keep, file, table: known ? undefined : table };
    this.send({ start }, [...seat.peers, ...(file instanceof Uint8Array ? [file.buffer] : [])]);
    if (keep) this.#kept = table;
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
    if (!this.alive || !this.#listeners.has(job)) return;
    this.#forget(job);
    this.send({ stop: { job } });
    this.#awaitStop(job);
  }

  /** @param {number} job */
  #awaitStop(job) {
    // A worker with other jobs may be busy with one of those, which must not be lost.
    const giveUp = () =>
      this.#listeners.size ? this.#awaitStop(job) : this.#dismiss("it stopped answering");
    this.#stopTimers.set(job, setTimeout(giveUp, STOP_PATIENCE_MS));
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if (reply.kind === "crashed") return this.#dismiss(reply.message);
    if (reply.kind === "stopped") {
      clearTimeout(this.#stopTimers.get(reply.job));
      this.#stopTimers.delete(reply.job);
      return;
    }
    const listener = this.#listeners.get(reply.job);
    if (reply.kind === "done" || reply.kind === "failed") this.#forget(reply.job);
    listener?.(reply);
  }

  /** @param {number} job */
  #forget(job) {
    this.#listeners.delete(job);
    if (this.#listeners.size > 0) return;
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.#dismiss("it was idle"), IDLE_MS);
  }

  /** @param {string} message */
  #dismiss(message) {
    this.alive = false;
    this.#kept = undefined;
    this.#worker.terminate();
    [this.#idleTimer, ...this.#stopTimers.values()].forEach((timer) => clearTimeout(timer));
    for (const [job, listener] of this.#listeners) listener({ kind: "crashed", job, message });
    this.#listeners.clear();
  }
}
