/** Runs the job once. If the work is timed in another process, it returns that duration in milliseconds. */
export type Task = () => unknown;

/** One job, timed at its usual size and at ten times that. */
export interface Probe {
  readonly title: string;
  /** Omitted for a job of fixed size. */
  readonly size?: number;
  /** What the size counts. */
  readonly unit?: string;
  /** The expected time complexity in `size`. */
  readonly complexity?: keyof typeof MAX_GROWTH;
  /** The maximum duration at the larger size. */
  readonly limitMs?: number;
  prepare(size: number): Promise<Task> | Task;
}

export const SIZE_FACTOR = 10;
/**
 * The maximum cost ratio at ten times the size. It allows a log factor and more cache misses, but no higher power.
 */
export const MAX_GROWTH = { constant: 4, linear: 30 };
