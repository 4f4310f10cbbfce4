import TinyQueue from 'tinyqueue';
import type { Time } from './ports/time-source.ts';

export interface Timer {
  readonly at: number;
  /** Set it to undefined to cancel. The timer stays in the heap until its time, but retains nothing. */
  callback: (() => void) | undefined;
}

/** Why service time is stopped. Players are told of `store` and `pub-sub`, which are outages. */
export type HoldCause = 'starting' | 'slow commit' | 'store' | 'pub-sub' | 'closed';

/** Well above the latency of a busy database, which would otherwise be taken for clock skew. */
const TOLERATED_SKEW_MS = 1000;
const HEARTBEAT_MS = 25;
/** An event loop that runs no timer for this long is stalled. */
const STALL_THRESHOLD_MS = 100;

/**
 * Runs every tick and deadline from one timer, on *service time*: milliseconds that pass only while the
 * server is listening, responsive and able to save.
 * Clocks use it, so downtime is charged to nobody.
 */
export class Scheduler {
  readonly #time: Time;
  readonly #timers = new TinyQueue<Timer>([], (a, b) => a.at - b.at);
  readonly #holds = new Set<HoldCause>();
  readonly #stalls: StallDetector | undefined;
  #outageListener: (() => void) | undefined;
  #offset = 0;
  #stoppedAt: number | undefined;
  #wakeAt = Number.POSITIVE_INFINITY;
  #cancelWakeUp: (() => void) | undefined;

  /** It starts held, as `starting`. */
  constructor(time: Time, startAt: number, { detectsStalls }: { detectsStalls: boolean }) {
    this.#time = time;
    this.#stalls = detectsStalls ? new StallDetector() : undefined;
    this.#stoppedAt = startAt;
    this.#holds.add('starting');
  }

  get isStarting(): boolean {
    return this.#holds.has('starting');
  }

  get isInOutage(): boolean {
    return this.#holds.has('store') || this.#holds.has('pub-sub');
  }

  now(): number {
    return this.#stoppedAt ?? Math.floor(this.#getResponsiveMs() + this.#offset);
  }

  getStalledMs(): number {
    return Math.round(this.#stalls?.getStalledMs() ?? 0);
  }

  /** `listener` is called after `isInOutage` has changed. */
  onOutageChange(listener: () => void): void {
    this.#outageListener = listener;
  }

  schedule(at: number, callback: () => void): Timer {
    const timer = { at, callback };
    this.#timers.push(timer);
    this.#arm();
    return timer;
  }

  /** Stops service time until every cause has been released. */
  hold(cause: HoldCause): void {
    const wasInOutage = this.isInOutage;
    this.#holds.add(cause);
    this.#stoppedAt = this.now();
    this.#disarm();
    if (this.isInOutage !== wasInOutage) this.#outageListener?.();
  }

  release(cause: HoldCause): void {
    const wasInOutage = this.isInOutage;
    if (this.#holds.delete(cause) && this.#holds.size === 0) this.#runFrom(this.now());
    if (this.isInOutage !== wasInOutage) this.#outageListener?.();
  }

  /** Adopts a cluster's shared time, if this node's differs from it. Returns the size of a forward jump. */
  align(time: number): number {
    if (this.#holds.has('starting')) this.#stoppedAt = time;
    const lagMs = time - this.now();
    if (this.#holds.size > 0 || Math.abs(lagMs) <= TOLERATED_SKEW_MS) return 0;
    this.#runFrom(time);
    return Math.max(0, lagMs);
  }

  close(): void {
    this.hold('closed');
    this.#stalls?.close();
  }

  #runFrom(time: number): void {
    this.#offset = time - this.#getResponsiveMs();
    this.#stoppedAt = undefined;
    this.#disarm();
    this.#arm();
  }

  #getResponsiveMs(): number {
    const elapsed = this.#time.elapsed();
    return elapsed - (this.#stalls?.getStalledMs(elapsed) ?? 0);
  }

  #disarm(): void {
    this.#cancelWakeUp?.();
    this.#wakeAt = Number.POSITIVE_INFINITY;
  }

  #arm(): void {
    const next = this.#timers.peek();
    if (!next || next.at >= this.#wakeAt || this.#stoppedAt !== undefined) return;
    this.#cancelWakeUp?.();
    this.#wakeAt = next.at;
    this.#cancelWakeUp = this.#time.after(next.at - this.now(), () => this.#runDueTimers());
  }

  #runDueTimers(): void {
    const now = this.now();
    while ((this.#timers.peek()?.at ?? Number.POSITIVE_INFINITY) <= now) this.#timers.pop()?.callback?.();
    this.#wakeAt = Number.POSITIVE_INFINITY;
    this.#arm();
  }
}

/** Measures the time in which this thread could not read its sockets: it was blocked, or the process was suspended. */
class StallDetector {
  readonly #heartbeat: NodeJS.Timeout;
  #heartbeatAt = performance.now();
  #readAt = this.#heartbeatAt;
  #stalledMs = 0;

  constructor() {
    this.#heartbeat = setInterval(() => {
      this.getStalledMs();
      this.#heartbeatAt = this.#readAt;
    }, HEARTBEAT_MS).unref();
  }

  /** The total so far. It includes a stall that has just ended, even before the next heartbeat. */
  getStalledMs(now = performance.now()): number {
    // Time that an earlier call did not report as stalled stays so, which keeps service time monotonic.
    if (now - this.#heartbeatAt > STALL_THRESHOLD_MS) this.#stalledMs += now - this.#readAt;
    this.#readAt = now;
    return this.#stalledMs;
  }

  close(): void {
    clearInterval(this.#heartbeat);
  }
}
