import type { Seat } from '../core/index.ts';
import type { ClockSettings } from '../protocol/requests.ts';

/** An immutable value beside the rules, which never see it. Time runs for the seats that are active. */
export interface Clock {
  readonly settings: ClockSettings;
  /** By seat, as of `since`. It goes below 0, so that overdue seats time out in order. */
  readonly remainingMs: readonly number[];
  readonly since: number;
  /** By seat: no time before this is charged. */
  readonly resumesAt?: readonly number[];
}

/** Seats that reach a deadline at the same instant. */
export interface SeatDeadline {
  readonly seats: readonly Seat[];
  readonly at: number;
}

const MIN_CORRESPONDENCE_MS = 6 * 3_600_000;
const BOT_BUDGET_FRACTION = 1 / 20;

/** How long a bot may search for one action. `remainingMs` is undefined without a clock. */
export function getBotBudgetMs(remainingMs = Number.POSITIVE_INFINITY): number {
  return Math.max(1, remainingMs * BOT_BUDGET_FRACTION);
}

/** Under so long a clock, players are expected to be absent between moves. */
export function isCorrespondence(settings: ClockSettings | undefined): boolean {
  return settings !== undefined && getInitialMs(settings) >= MIN_CORRESPONDENCE_MS;
}

export function getInitialMs(settings: ClockSettings): number {
  return 'perMoveMs' in settings ? settings.perMoveMs : settings.initialMs;
}

export function startClock(settings: ClockSettings, seatCount: number, now: number): Clock {
  return { settings, remainingMs: new Array(seatCount).fill(getInitialMs(settings)), since: now };
}

export function getRemainingTimes(clock: Clock, active: readonly Seat[], now: number): number[] {
  return chargeSeats(clock, active, now).map((ms) => Math.max(0, ms));
}

/** The clock after a step. `wasActive` was awaited, and `mover` made it, unless it was a forfeit or a stop. */
export function advanceClock(
  clock: Clock,
  wasActive: readonly Seat[],
  mover: Seat | undefined,
  now: number,
): Clock {
  const { settings, resumesAt } = clock;
  const remainingMs = chargeSeats(clock, wasActive, now).map((ms, seat) => {
    if ('perMoveMs' in settings) return seat === mover || !wasActive.includes(seat) ? settings.perMoveMs : ms;
    return seat === mover ? Math.max(0, ms) + (settings.incrementMs ?? 0) : ms;
  });
  return { settings, remainingMs, since: now, resumesAt };
}

/** Stops the time of `seat`, or of every seat, from `at` to `until`. It replaces an earlier pause. */
export function pauseClock(
  clock: Clock,
  active: readonly Seat[],
  { seat: pausedSeat, at, until }: { seat?: Seat; at: number; until: number },
): Clock {
  const isPaused = (seat: Seat): boolean => (pausedSeat ?? seat) === seat;
  return {
    ...clock,
    remainingMs: chargeSeats(clock, active.filter(isPaused), at),
    resumesAt: clock.remainingMs.map((_, seat) => (isPaused(seat) ? until : (clock.resumesAt?.[seat] ?? 0))),
  };
}

/** Gives `ms` back to the active seats. */
export function creditClock(clock: Clock, ms: number): Clock {
  return { ...clock, since: clock.since + ms, resumesAt: clock.resumesAt?.map((at) => at + ms) };
}

export function getNextTimeout(clock: Clock, active: readonly Seat[]): SeatDeadline | undefined {
  return findEarliest(active, (seat) => getChargedFrom(clock, seat) + clock.remainingMs[seat]);
}

export function findEarliest(
  seats: readonly Seat[],
  getDeadline: (seat: Seat) => number,
): SeatDeadline | undefined {
  let at = Number.POSITIVE_INFINITY;
  for (const seat of seats) at = Math.min(at, getDeadline(seat));
  return Number.isFinite(at) ? { seats: seats.filter((seat) => getDeadline(seat) === at), at } : undefined;
}

function chargeSeats(clock: Clock, seats: readonly Seat[], now: number): number[] {
  return clock.remainingMs.map((ms, seat) =>
    seats.includes(seat) ? ms - Math.max(0, now - getChargedFrom(clock, seat)) : ms,
  );
}

function getChargedFrom({ since, resumesAt }: Clock, seat: Seat): number {
  return Math.max(since, resumesAt?.[seat] ?? 0);
}
