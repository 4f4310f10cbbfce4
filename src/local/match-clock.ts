import type { AnyGame, Match, Seat, Step } from '../core/index.ts';
import type { ClockSettings } from '../protocol/requests.ts';
import {
  advanceClock,
  type Clock,
  creditClock,
  getInitialMs,
  getNextTimeout,
  getRemainingTimes,
  type SeatDeadline,
} from './clock.ts';

/** The times of a local match as plain JSON, to store beside its record. */
export interface ClockState {
  /** By seat. */
  readonly remainingMs: readonly number[];
  /** By step and seat: the times when that step was reached, which undo and redo restore. */
  readonly remainingMsByStep?: readonly (readonly number[])[];
}

/** A `Clock` that can be paused and moved to any step of the log. It starts paused. Times are `performance.now()`. */
export class MatchClock<G extends AnyGame> {
  readonly #remainingMsByStep: (readonly number[])[];
  #clock: Clock;
  #pausedAt: number | undefined = 0;

  constructor(settings: ClockSettings, match: Match<G>, state: ClockState | undefined) {
    const initialTimes = new Array<number>(match.seats).fill(getInitialMs(settings));
    const remainingMs = [...(state?.remainingMs ?? initialTimes)];
    this.#remainingMsByStep = Array.from({ length: match.length + 1 }, (_, step) => [
      ...(state?.remainingMsByStep?.[step] ?? remainingMs),
    ]);
    this.#clock = { settings, remainingMs, since: 0 };
  }

  getRemainingTimes(active: readonly Seat[]): number[] {
    return getRemainingTimes(this.#clock, active, this.#getTime());
  }

  /** Undefined while paused. */
  getNextTimeout(active: readonly Seat[]): SeatDeadline | undefined {
    return this.#pausedAt === undefined ? getNextTimeout(this.#clock, active) : undefined;
  }

  getState(active: readonly Seat[]): Required<ClockState> {
    return {
      remainingMs: roundTimes(this.getRemainingTimes(active)),
      remainingMsByStep: this.#remainingMsByStep.map(roundTimes),
    };
  }

  pause(): void {
    this.#pausedAt ??= performance.now();
  }

  resume(): void {
    if (this.#pausedAt === undefined) return;
    this.#clock = creditClock(this.#clock, performance.now() - this.#pausedAt);
    this.#pausedAt = undefined;
  }

  /** Charges for the last step of `match`, which replaces any undone steps. `minTime` is a timeout's deadline. */
  advance(match: Match<G>, minTime = 0): void {
    const now = Math.max(this.#getTime(), minTime);
    const { active: wasActive } = match.undo();
    for (const mover of getMovers(match.lastStep as Step)) {
      this.#clock = advanceClock(this.#clock, wasActive, mover, now);
    }
    this.#remainingMsByStep.splice(match.step, Number.POSITIVE_INFINITY, this.#clock.remainingMs);
  }

  /** Restores the times with which `step` was reached. */
  restore(step: number): void {
    const { settings } = this.#clock;
    this.#clock = { settings, remainingMs: this.#remainingMsByStep[step], since: this.#getTime() };
  }

  #getTime(): number {
    return this.#pausedAt ?? performance.now();
  }
}

/** The seats that get an increment. A forfeit or a stop has none, but is still charged for once. */
function getMovers(step: Step): (Seat | undefined)[] {
  if ('inputs' in step) return step.inputs.flatMap((input, seat) => (input === null ? [] : seat));
  return ['seat' in step ? step.seat : undefined];
}

function roundTimes(times: readonly number[]): number[] {
  return times.map((ms) => Math.max(0, Math.ceil(ms)));
}
