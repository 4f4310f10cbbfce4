/** Calls `listener` on every SIGINT and SIGTERM, so that a repeated signal does not interrupt a shutdown. */
export function onShutdownSignal(listener: () => void): void {
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, listener);
}
