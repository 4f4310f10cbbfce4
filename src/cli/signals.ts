export type StopSignal = (typeof STOP_SIGNALS)[number];

const STOP_SIGNALS = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'] as const;

/**
 * While `work` runs, a termination signal calls `onSignal` instead of ending the process. Signals often arrive
 * twice, as when a window closes or `npx` forwards Ctrl-C, so `work` must include any final save.
 */
export async function runWithSignalHandler<T>(
  work: () => Promise<T>,
  onSignal: (signal: StopSignal) => void = () => undefined,
): Promise<T> {
  const listeners = STOP_SIGNALS.map((signal) => [signal, () => onSignal(signal)] as const);
  for (const [signal, listener] of listeners) process.on(signal, listener);
  try {
    return await work();
  } finally {
    for (const [signal, listener] of listeners) process.off(signal, listener);
  }
}
