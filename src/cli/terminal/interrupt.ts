import { constants } from 'node:os';
import { runWithSignalHandler } from '../signals.ts';

/**
 * Waits for `work`, or for an event that would otherwise end the process: a signal, a closed output pipe
 * or an uncaught exception. In every case the caller's `finally` runs, to save and to restore the terminal.
 */
export async function runInterruptibly<T>(work: () => Promise<T>): Promise<T | undefined> {
  let interrupt!: () => void;
  let fail!: (error: Error) => void;
  const interruption = new Promise<undefined>((resolve, reject) => {
    interrupt = () => resolve(undefined);
    fail = reject;
  });
  process.stdout.on('error', interrupt);
  process.on('uncaughtException', fail);
  try {
    return await runWithSignalHandler(
      () => Promise.race([interruption, work()]),
      (signal) => {
        process.exitCode = 128 + constants.signals[signal];
        interrupt();
      },
    );
  } finally {
    process.stdout.off('error', interrupt);
    process.off('uncaughtException', fail);
  }
}
