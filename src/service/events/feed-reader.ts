import { setTimeout as sleep } from 'node:timers/promises';
import { getErrorMessage } from '../../core/index.ts';
import { createRandomId } from '../ids.ts';
import type { Logger } from '../monitoring.ts';
import type { ConsumerLease, FeedStore } from '../ports/stream-store.ts';
import { systemTime } from '../ports/time-source.ts';
import type { Sink } from './consumer.ts';

/** A crashed process blocks its consumers for this long. */
const LEASE_MS = 5000;
const RENEW_INTERVAL_MS = 1500;
const MAX_PAUSE_MS = 100;

/** Delivers the feed's events to one sink, independently of other sinks. A lease admits one process at a time. */
export class FeedReader {
  readonly #store: FeedStore;
  readonly #sink: Sink;
  readonly #lease: ConsumerLease;
  readonly #backoff: Backoff;
  readonly #stopped = new AbortController();
  /** The page that the sink is known to have reached. */
  #reachedPage = -1;
  #retryAt = 0;
  #running: Promise<void> | undefined;

  constructor(store: FeedStore, sink: Sink, logger: Logger) {
    this.#store = store;
    this.#sink = sink;
    this.#lease = { consumer: sink.name, holder: createRandomId(8), durationMs: LEASE_MS };
    this.#backoff = new Backoff(sink.name, logger);
  }

  /** Starts reading up to `lastPage` in the background, unless a read or a retry delay is in progress. */
  advanceTo(lastPage: number): void {
    if (this.#running || lastPage <= this.#reachedPage || systemTime.elapsed() < this.#retryAt) return;
    this.#running = this.#catchUp(lastPage)
      .catch((error) => {
        if (!this.#stopped.signal.aborted)
          this.#retryAt = systemTime.elapsed() + this.#backoff.recordFailure(error);
      })
      .finally(() => {
        this.#running = undefined;
      });
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    await this.#running;
  }

  async #catchUp(lastPage: number): Promise<void> {
    const { signal } = this.#stopped;
    while (!signal.aborted && this.#reachedPage < lastPage) {
      const startedAt = systemTime.elapsed();
      const batch = await this.#store.readFeed(this.#lease, this.#sink.types);
      if (batch === 'busy') return;
      const readMs = systemTime.elapsed() - startedAt;
      if (batch) await this.#runWithLease(batch.page, () => this.#sink.handleEvents(batch.events, signal));
      this.#reachedPage = batch?.page ?? lastPage;
      this.#backoff.recordSuccess();
      // Leaves at least half of the store's time to commits, whatever the backlog.
      if (this.#reachedPage < lastPage) await sleep(Math.min(readMs, MAX_PAUSE_MS), undefined, { signal });
    }
  }

  async #runWithLease(page: number, task: () => Promise<void>): Promise<void> {
    // A lost lease only causes duplicate work.
    const renewLease = (): void => void this.#store.renewLease(this.#lease).catch(() => undefined);
    const renewalTimer = setInterval(renewLease, RENEW_INTERVAL_MS).unref();
    try {
      await task();
    } catch (error) {
      const result = this.#stopped.signal.aborted ? { page: 0 } : { failure: getErrorMessage(error) };
      await this.#store.releaseLease(this.#lease, result).catch(() => undefined);
      throw error;
    } finally {
      clearInterval(renewalTimer);
    }
    await this.#store.releaseLease(this.#lease, { page });
  }
}

const INITIAL_DELAY_MS = 500;
const MAX_DELAY_MS = 10_000;

/** Exponential backoff for a failing consumer. It logs each outage once. */
export class Backoff {
  readonly #consumer: string;
  readonly #logger: Logger;
  #failureCount = 0;

  constructor(consumer: string, logger: Logger) {
    this.#consumer = consumer;
    this.#logger = logger;
  }

  /** Returns how many milliseconds to wait. */
  recordFailure(error: unknown): number {
    if (this.#failureCount === 0)
      this.#logger.warn(
        { consumer: this.#consumer, err: error },
        'A stream consumer failed, and will try again.',
      );
    return Math.min(MAX_DELAY_MS, INITIAL_DELAY_MS * 2 ** this.#failureCount++);
  }

  recordSuccess(): void {
    if (this.#failureCount > 0)
      this.#logger.info({ consumer: this.#consumer }, 'A stream consumer works again.');
    this.#failureCount = 0;
  }
}
