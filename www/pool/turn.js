/** Goes to the back of this thread's queue. A timer would do, but browsers delay timers. */
export function giveWay() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).then(() => port1.close());
}
