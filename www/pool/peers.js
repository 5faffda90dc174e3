// A crew member's lines to the others. Shares go straight from worker to worker, so a busy page holds up no job.

import { copyInto } from "./buffers.js";

/**
 * For each member of a crew, its ports to the others in the order of their ranks.
 * @param {number} size
 */
export function connect(size) {
  /** @type {MessagePort[][]} */
  const ports = Array.from({ length: size }, () => []);
  for (let rank = 0; rank < size; rank++) {
    for (let higher = rank + 1; higher < size; higher++) {
      const { port1, port2 } = new MessageChannel();
      ports[rank].push(port1);
      ports[higher].push(port2);
    }
  }
  return ports;
}

export class Peers {
  #lines;

  /** @param {MessagePort[]} ports */
  constructor(ports) {
    // A peer may be a round ahead, so its shares queue up.
    this.#lines = ports.map((port) => {
      /** @type {ReadableStream<Uint8Array>} */
      const shares = new ReadableStream({
        start: (queue) => void (port.onmessage = ({ data }) => queue.enqueue(data)),
      });
      return { port, shares: shares.getReader(), spares: /** @type {ArrayBufferLike[]} */ ([]) };
    });
  }

  /**
   * Sends each peer a copy of this member's share, and resolves to theirs, which last until the next call.
   * @param {Uint8Array} share
   */
  exchange(share) {
    for (const { port, spares } of this.#lines) {
      const copy = copyInto(spares, share);
      port.postMessage(copy, [copy.buffer]);
    }
    return Promise.all(
      this.#lines.map(async ({ shares, spares }) => {
        const { value } = await shares.read();
        if (value) spares.push(value.buffer);
        return value;
      }),
    );
  }

  close() {
    for (const { port, shares } of this.#lines) {
      port.close();
      // A wait that never ends would keep its callbacks for good.
      shares.cancel();
    }
  }
}
