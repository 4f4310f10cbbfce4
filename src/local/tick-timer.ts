/** A tick that is later than either of these restarts the schedule, since a burst of ticks would kill every player. */
const MAX_CATCH_UP_TICKS = 2;
const MAX_CATCH_UP_MS = 100;

/** The schedule of a real-time match. Each tick is due one interval after the last was due, so lateness never adds up. */
export class TickTimer {
  #dueAt: number | undefined;
  /** Undefined during a countdown. */
  #lastTickAt: number | undefined;

  /** Undefined while paused, as at first. */
  get dueAt(): number | undefined {
    return this.#dueAt;
  }

  get lastTickAt(): number | undefined {
    return this.#lastTickAt;
  }

  /** Counts down to a tick at `dueAt`. */
  start(dueAt: number): void {
    this.#dueAt = dueAt;
    this.#lastTickAt = undefined;
  }

  pause(): void {
    this.#dueAt = this.#lastTickAt = undefined;
  }

  postpone(ms: number): void {
    if (this.#dueAt !== undefined) this.#dueAt += ms;
  }

  /** Undefined unless it is counting down to a first tick. */
  getCountdownMs(now: number): number | undefined {
    return this.#dueAt === undefined || this.#lastTickAt !== undefined
      ? undefined
      : Math.max(0, this.#dueAt - now);
  }

  /** Records a tick that ran at `now`, and schedules the next one `tickMs` after it. */
  advance(now: number, tickMs: number): void {
    const intervalMs = Math.max(1, tickMs);
    const dueAt = this.#dueAt ?? now;
    const isStalled = now - dueAt > Math.min(MAX_CATCH_UP_MS, MAX_CATCH_UP_TICKS * intervalMs);
    this.#dueAt = (isStalled ? now : dueAt) + intervalMs;
    this.#lastTickAt = now;
  }
}
