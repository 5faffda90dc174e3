// Runs jobs on a set of web workers. The page and the JavaScript API share it.
//
// It knows nothing of what a job does: it starts the same task on each member of a crew, connects
// them, and passes on what member 0 says.

/**
 * @typedef {{ labels: { text: string, lengths: Uint8Array }, codes: Uint8Array }} PackedCategory
 * @typedef {{ name: string, values: { number: Uint8Array } | { category: PackedCategory } }} PackedColumn
 * @typedef {{ columns: PackedColumn[] }} PackedTable
 *
 * @typedef {object} TableSource
 * @property {number} bytes
 * @property {number} columns
 * @property {(index: number, spares: ArrayBufferLike[]) => PackedColumn} copy A copy of one column, which the
 *   pool gives away. It may use up some of the spare buffers.
 *
 * @typedef {object} Order
 * @property {string} task
 * @property {unknown} options
 * @property {TableSource} [table]
 * @property {boolean} [keep] The table never changes, so a worker that has it isn't sent it again.
 * @property {Blob | Uint8Array | string} [file]
 * @property {number} [workers]
 * @property {boolean} [scales] The work grows with the table, so a small table gets few workers by default.
 * @property {(progress: { stage: string, fraction: number }) => void} [onProgress]
 * @property {(output: unknown) => void} [onPartial]
 * @property {(bytes: number) => Promise<void>} [makeRoom] Awaited before a large result is given.
 *
 * @typedef {{ job: number } & (
 *   | { kind: "progress", stage: string, fraction: number }
 *   | { kind: "partial" | "done", output: unknown }
 *   | { kind: "failed" | "crashed" | "replaced", message: string }
 *   | { kind: "emptied", parcel: PackedColumn[] }
 *   | { kind: "stopped" })} Reply
 */

import { download } from "./download.js";
import { Member } from "./member.js";

const MOST_WORKERS = 32;
const MOST_DEFAULT_WORKERS = 8;
/** Each member holds a copy of the table, so large tables get fewer members. */
const DEFAULT_CREW_BYTES = 256e6;
/** With less of the table than this to work on, a member takes longer to start than it saves. */
const LEAST_BYTES_A_MEMBER = 24e3;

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
    const size = Math.min(workers ?? defaultCrewSize(table?.bytes ?? 0, scales), MOST_WORKERS);
    return Array.from({ length: size }, (_, rank) => {
      const member = this.#members[rank];
      if (member?.alive) return member;
      const recruit = (this.#members[rank] = new Member(this.#spawn(), module));
      recruit.send({ rest: this.#resting });
      return recruit;
    });
  }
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
