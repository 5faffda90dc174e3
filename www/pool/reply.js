// Sends a worker's replies to the pool.

/**
 * The reply's columns are fresh copies of the worker's own, so they are handed over, not copied again.
 * @param {object} reply
 */
export function sendReply(reply) {
  /** @type {Transferable[]} */
  const transfer = [];
  /** @param {unknown} value */
  const collect = (value) => {
    if (value instanceof Uint8Array) transfer.push(value.buffer);
    else if (value && typeof value === "object") Object.values(value).forEach(collect);
  };
  collect(reply);
  self.postMessage(reply, { transfer });
}
