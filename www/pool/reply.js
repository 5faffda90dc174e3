import { buffersIn } from "./buffers.js";

/**
 * Sends a worker's reply to the pool.
 * @param {object} reply
 */
export function sendReply(reply) {
  self.postMessage(reply, { transfer: buffersIn(reply) });
}
