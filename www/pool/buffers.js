// The long columns in a message. They are fresh copies, so they are handed over, not copied again.

/**
 * @param {unknown} message
 * @returns {ArrayBufferLike[]}
 */
export function buffersIn(message) {
  if (message instanceof Uint8Array) return [message.buffer];
  return message && typeof message === "object" ? Object.values(message).flatMap(buffersIn) : [];
}

/** @param {unknown} message */
export function bytesIn(message) {
  return buffersIn(message).reduce((sum, buffer) => sum + buffer.byteLength, 0);
}

/**
 * Copies bytes into the last of some spare buffers, if it has room. The system is slow to supply new memory.
 * @param {ArrayBufferLike[]} spares
 * @param {Uint8Array} bytes
 */
export function copyInto(spares, bytes) {
  const spare = spares.pop();
  if (!spare || spare.byteLength < bytes.length) return bytes.slice();
  const copy = new Uint8Array(spare, 0, bytes.length);
  copy.set(bytes);
  return copy;
}
