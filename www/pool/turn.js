/**
 * One serves all turns, since a worker is slow to collect the garbage of many.
 * @type {MessageChannel | undefined}
 */
let channel;
/** @type {((value: void) => void)[]} */
const waiting = [];

/**
 * Goes to the back of this thread's queue. A timer would do, but browsers delay timers.
 * @returns {Promise<void>}
 */
export function giveWay() {
  channel ??= new MessageChannel();
  channel.port1.onmessage ??= () => waiting.shift()?.();
  channel.port2.postMessage(null);
  return new Promise((resolve) => waiting.push(resolve));
}
