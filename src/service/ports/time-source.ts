/** The service's only source of time, so that tests can run days in an instant. */
export interface Time {
  /** Monotonic milliseconds, from any origin. */
  elapsed(): number;
  /** Milliseconds since 1970. */
  date(): number;
  /** Returns the function that cancels the call. */
  after(ms: number, run: () => void): () => void;
}

const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export const systemTime: Time = {
  elapsed: () => performance.now(),
  date: () => Date.now(),
  after(ms, run) {
    const timer = setTimeout(run, Math.min(Math.max(0, Math.ceil(ms)), MAX_TIMEOUT_MS));
    return () => clearTimeout(timer);
  },
};

/** Runs `task` at once, and again `ms` after each run has ended. Returns the function that stops it. */
export function runPeriodically(
  time: Time,
  ms: number,
  task: () => unknown,
  onError: (error: unknown) => void,
): () => void {
  let stopped = false;
  const run = async (): Promise<void> => {
    try {
      await task();
    } catch (error) {
      if (!stopped) onError(error);
    }
    if (!stopped) cancel = time.after(ms, run);
  };
  let cancel = time.after(0, run);
  return () => {
    stopped = true;
    cancel();
  };
}
