import type { Seat } from '../../core/index.ts';
import { findEarliest, getInitialMs, isCorrespondence, type SeatDeadline } from '../../local/clock.ts';
import type { OpenEntry } from './entry.ts';

/** The reconnect timeout is at least this share of a clock's initial time. */
const CLOCK_SHARE = 0.2;
/** With no clock and `onLeave: 'claim'`, it is this many times `graceMs`. */
const UNTIMED_CLAIM_FACTOR = 5;
/** Long enough for the players of a new match to arrive by themselves. */
const CALL_DELAY_MS = 1000;

/** How long an awaited player may be absent. Null if absence never loses. */
export function getReconnectTimeoutMs({ clock, onLeave }: OpenEntry, graceMs: number): number | null {
  if (isCorrespondence(clock)) return null;
  if (clock) return Math.max(graceMs, Math.round(CLOCK_SHARE * getInitialMs(clock)));
  return onLeave === 'claim' ? UNTIMED_CLAIM_FACTOR * graceMs : graceMs;
}

/** Whether an absent player loses only by a claim. A clock ends the match anyway, so there it is the default. */
export function requiresClaim({ clock, onLeave }: OpenEntry): boolean {
  return onLeave === undefined ? clock !== undefined : onLeave === 'claim';
}

/** The reconnect timers of a table's absent players. A timer runs only while its seat is active. */
export class ReconnectTimers {
  readonly #timeoutMs: number;
  readonly #timers = new Map<Seat, { startedAt: number; isCalled: boolean }>();
  #absentSeats: readonly Seat[] = [];

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  /** Starts and stops timers. Returns whether any did. */
  update(active: readonly Seat[], now: number, absentSeats = this.#absentSeats): boolean {
    this.#absentSeats = absentSeats;
    const awaited = absentSeats.filter((seat) => active.includes(seat));
    const stopped = [...this.#timers.keys()].filter((seat) => !awaited.includes(seat));
    const started = awaited.filter((seat) => !this.#timers.has(seat));
    for (const seat of stopped) this.#timers.delete(seat);
    for (const seat of started) this.#timers.set(seat, { startedAt: now, isCalled: false });
    return stopped.length + started.length > 0;
  }

  getDeadline(seat: Seat): number | undefined {
    const timer = this.#timers.get(seat);
    return timer && timer.startedAt + this.#timeoutMs;
  }

  getNextDeadline(): SeatDeadline | undefined {
    return findEarliest([...this.#timers.keys()], (seat) => this.getDeadline(seat) as number);
  }

  getNextCallTime(): number {
    const uncalled = [...this.#timers.values()].filter(({ isCalled }) => !isCalled);
    return Math.min(...uncalled.map(({ startedAt }) => startedAt + CALL_DELAY_MS));
  }

  /** Returns the seats whose players are now to be called to the table, each once for a timer. */
  takeDueCalls(now: number): Seat[] {
    const due = [...this.#timers].filter(
      ([, { startedAt, isCalled }]) => !isCalled && now >= startedAt + CALL_DELAY_MS,
    );
    for (const [, timer] of due) timer.isCalled = true;
    return due.map(([seat]) => seat);
  }

  postpone(ms: number): void {
    for (const timer of this.#timers.values()) timer.startedAt += ms;
  }
}
