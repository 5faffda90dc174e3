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
