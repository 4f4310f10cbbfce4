const SMOOTHING = 0.1;
/** The safety margin for an input is `MARGIN_MS + JITTER_MULTIPLIER * jitter`. */
const MARGIN_MS = 15;
const JITTER_MULTIPLIER = 3.5;
const INITIAL_JITTER_MS = 12;
/** The maximum change to one tick's duration to correct drift, as a fraction of `tickMs`. */
const MAX_TICK_ADJUSTMENT = 0.12;
/** How many further ticks the clock advances when none arrives from the server. */
const MAX_EXTRAPOLATED_TICKS = 2;
const MAX_LEAD_TICKS = 20;

/**
 * A clock that leads a real-time table by the round-trip time plus a safety margin. An input sent now
 * reaches the server in time for tick `step`, so it can be shown there at once.
 */
export class PredictionClock {
  /** Undefined while stopped. */
  step: number | undefined;
  readonly #getRoundTripMs: () => number;
  readonly #onTick: () => void;
  /** The last confirmed tick, and when it would have arrived with no jitter. */
  #lastTick = { step: 0, at: 0, tickMs: 0, isGuess: true };
  #jitterMs = INITIAL_JITTER_MS;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(getRoundTripMs: () => number, onTick: () => void) {
    this.#getRoundTripMs = getRoundTripMs;
    this.#onTick = onTick;
  }

  /** Schedules the start for a countdown: the tick after `step` is expected to arrive in `delayMs`. */
  scheduleStart(step: number, tickMs: number, delayMs: number): void {
    this.stop();
    this.#lastTick = { step, at: performance.now() + delayMs - tickMs, tickMs, isGuess: true };
    this.#scheduleTick(this.#getInputDeadline(step));
  }

  /** Updates the arrival and jitter estimates. Call it when tick `step` arrives. */
  observeTick(step: number, tickMs: number): void {
    const now = performance.now();
    const expected = this.#getArrivalTime(step);
    const error = now - expected;
    const needsResync =
      this.#lastTick.isGuess || Math.abs(error) > MAX_EXTRAPOLATED_TICKS * tickMs + this.#leadMs;
    if (!needsResync) this.#jitterMs += SMOOTHING * (Math.min(Math.abs(error), tickMs) - this.#jitterMs);
    this.#lastTick = { step, at: needsResync ? now : expected + SMOOTHING * error, tickMs, isGuess: false };
    if (this.step === undefined || this.step <= step) this.#advanceStep(now);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.step = undefined;
    this.#lastTick.isGuess = true;
  }

  get #leadMs(): number {
    return this.#getRoundTripMs() + MARGIN_MS + JITTER_MULTIPLIER * this.#jitterMs;
  }

  #getArrivalTime(step: number): number {
    return this.#lastTick.at + (step - this.#lastTick.step) * this.#lastTick.tickMs;
  }

  /** Returns the latest time at which an input for `step` can be sent. */
  #getInputDeadline(step: number): number {
    return this.#getArrivalTime(step) - this.#leadMs;
  }

  #advanceStep(dueAt: number): void {
    const { step: confirmed, tickMs } = this.#lastTick;
    const now = performance.now();
    const earliestReachableStep = confirmed + Math.ceil((now - this.#getInputDeadline(confirmed)) / tickMs);
    const maxStep =
      confirmed + Math.min(MAX_LEAD_TICKS, Math.ceil(this.#leadMs / tickMs) + 1 + MAX_EXTRAPOLATED_TICKS);
    const isStarting = this.step === undefined || this.step <= confirmed;
    this.step = Math.min(maxStep, Math.max(earliestReachableStep, (this.step ?? 0) + 1, confirmed + 1));
    const nominalTime = Math.max(dueAt, now - tickMs) + tickMs;
    const driftMs = this.#getInputDeadline(this.step) - nominalTime;
    const maxAdjustmentMs =
      isStarting || Math.abs(driftMs) > tickMs / 2 ? tickMs : MAX_TICK_ADJUSTMENT * tickMs;
    this.#scheduleTick(
      Math.max(
        now + tickMs / 4,
        nominalTime + Math.max(-maxAdjustmentMs, Math.min(maxAdjustmentMs, driftMs)),
      ),
    );
  }

  #scheduleTick(time: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#advanceStep(time);
      this.#onTick();
    }, time - performance.now());
  }
}
