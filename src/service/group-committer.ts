import type { GridplayError } from '../core/index.ts';
import { createStorageError } from './errors.ts';
import type { Counters, Logger } from './monitoring.ts';
import type { Append, Batch, CommitStore, Guest } from './ports/store.ts';
import type { Time } from './ports/time-source.ts';
import type { Scheduler } from './scheduler.ts';

/** Output that is sent once every earlier change is committed. */
export interface Delivery {
  send(): void;
  fail?(error: GridplayError): void;
}

/** A table, as the committer sees it. */
export interface CommitParticipant {
  /** Returns the changes since the last call. */
  takeAppend(): Append | undefined;
  handleCommit(append: Append | undefined): void;
  /** Discards every change that is not committed. */
  handleRollback(): void;
}

interface Group {
  readonly participants: CommitParticipant[];
  readonly guests: Guest[];
  readonly deliveries: Delivery[];
}

interface Dependencies {
  readonly store: CommitStore;
  readonly scheduler: Scheduler;
  readonly time: Time;
  readonly logger: Logger;
  readonly counters: Counters;
}

/** A commit costs as much as dozens of moves, so after a large batch the next is delayed in proportion to its size. */
const MIN_DELAYED_BATCH_SIZE = 6;
const BATCH_DELAY_MS_PER_CHANGE = 0.4;
/** Less than the 20 ms between tick phases, so that one phase's batch never delays the next. */
const MAX_BATCH_DELAY_MS = 8;
const SLOW_COMMIT_MS = 250;
const RETRY_MS = 500;
const CLOSE_TIMEOUT_MS = 15_000;

/** Group commit: while one batch is being written, the changes of every table collect in the next. */
export class GroupCommitter {
  readonly #dependencies: Dependencies;
  #openGroup = createGroup();
  #isFlushing = false;
  #nextFlushAt = 0;
  #mustSaveTime = false;
  #isFailing = false;
  #isClosed = false;
  #hasTimedOut = false;
  #isDamaged = false;
  #cancelRetry: (() => void) | undefined;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
    dependencies.store.onDamage?.((error) => this.#handleDamage(error));
  }

  get isHealthy(): boolean {
    return !this.#isFailing && !this.#isClosed;
  }

  /** Call it before a change, so that while commits fail the change is refused at once rather than rolled back. */
  requireHealthy(): void {
    if (!this.isHealthy) throw createStorageError();
  }

  /** Call it at most once for each participant and batch. */
  write(participant: CommitParticipant): void {
    this.#openGroup.participants.push(participant);
    this.#scheduleFlush();
  }

  addGuest(guest: Guest): void {
    this.#openGroup.guests.push(guest);
    this.#scheduleFlush();
  }

  deliver(delivery: Delivery): void {
    this.#openGroup.deliveries.push(delivery);
    this.#scheduleFlush();
  }

  /** Resolves once everything written so far is committed. */
  waitForCommit(): Promise<void> {
    return new Promise((resolve, reject) => this.deliver({ send: resolve, fail: reject }));
  }

  /** Saves the service time even if nothing else has changed. */
  saveTime(): void {
    this.#mustSaveTime = true;
    this.#scheduleFlush();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#cancelRetry?.();
    this.saveTime();
    // A commit with an unknown outcome waits for the database, which may never return. It was not acknowledged.
    await new Promise<void>((resolve) => {
      const cancel = this.#dependencies.time.after(CLOSE_TIMEOUT_MS, () => {
        this.#hasTimedOut = true;
        resolve();
      });
      this.waitForCommit()
        .then(resolve, () => resolve())
        .finally(cancel);
    });
  }

  #scheduleFlush(): void {
    if (this.#isFlushing) return;
    this.#isFlushing = true;
    const { time } = this.#dependencies;
    const waitMs = this.#nextFlushAt - time.elapsed();
    if (waitMs > 0) setTimeout(() => this.#flush(), waitMs);
    else setImmediate(() => this.#flush());
  }

  async #flush(): Promise<void> {
    const { scheduler, time } = this.#dependencies;
    const group = this.#openGroup;
    this.#openGroup = createGroup();
    const { participants } = group;
    const appendsByParticipant = participants.map((participant) => participant.takeAppend());
    const appends = appendsByParticipant.filter((append) => append !== undefined);
    const mustSave = appends.length > 0 || group.guests.length > 0 || this.#mustSaveTime;
    this.#mustSaveTime = false;
    const changeCount = appends.length + group.guests.length;
    this.#nextFlushAt =
      changeCount < MIN_DELAYED_BATCH_SIZE
        ? 0
        : time.elapsed() + Math.min(MAX_BATCH_DELAY_MS, changeCount * BATCH_DELAY_MS_PER_CHANGE);
    if (
      !mustSave ||
      (await this.#commit({ time: scheduler.now(), date: time.date(), guests: group.guests, appends }))
    ) {
      for (const delivery of group.deliveries) this.#runSafely(() => delivery.send());
      participants.forEach(
        (participant, index) =>
          void this.#runSafely(() => participant.handleCommit(appendsByParticipant[index])),
      );
    } else if (!this.#hasTimedOut) {
      this.#rollBack(group);
    }
    this.#isFlushing = false;
    const { participants: waiting, guests, deliveries } = this.#openGroup;
    if (waiting.length + guests.length + deliveries.length > 0 || this.#mustSaveTime) this.#scheduleFlush();
  }

  async #commit(batch: Batch): Promise<boolean> {
    const { store, scheduler, time, logger, counters } = this.#dependencies;
    const startedAt = time.elapsed();
    // Players get no frames during a commit, so clocks and ticks stop during a slow one.
    const slowCommitTimer = setTimeout(() => scheduler.hold('slow commit'), SLOW_COMMIT_MS);
    try {
      await store.commit(batch, () =>
        this.#handleFailure(
          new Error('A commit has an unknown outcome: the connection closed during COMMIT.'),
        ),
      );
    } catch (error) {
      counters.failedCommits++;
      this.#handleFailure(error);
      if (!this.#isClosed) this.#cancelRetry = time.after(RETRY_MS, () => this.saveTime());
      return false;
    } finally {
      clearTimeout(slowCommitTimer);
      scheduler.release('slow commit');
    }
    counters.commits++;
    counters.commitSeconds += (time.elapsed() - startedAt) / 1000;
    if (this.#isFailing && !this.#isClosed && !this.#isDamaged) {
      logger.info({}, 'Commits work again.');
      this.#isFailing = false;
      scheduler.release('store');
    }
    return true;
  }

  #handleDamage(error: Error): void {
    if (this.#isDamaged) return;
    this.#isDamaged = this.#isFailing = true;
    this.#dependencies.logger.error(
      { err: error },
      'The stored data is damaged. Moves are refused until it is restored.',
    );
    this.#dependencies.scheduler.hold('store');
  }

  #handleFailure(error: unknown): void {
    const { logger, scheduler } = this.#dependencies;
    if (!this.#isFailing)
      logger.error({ err: error }, 'A commit failed. Moves are refused until commits work again.');
    this.#isFailing = true;
    scheduler.hold('store');
  }

  /** The open batch depends on the failed one, so both are rolled back. */
  #rollBack(failed: Group): void {
    const later = this.#openGroup;
    this.#openGroup = createGroup();
    const error = createStorageError();
    for (const delivery of [...failed.deliveries, ...later.deliveries])
      this.#runSafely(() => delivery.fail?.(error));
    for (const participant of new Set([...failed.participants, ...later.participants]))
      this.#runSafely(() => participant.handleRollback());
  }

  #runSafely(task: () => void): void {
    try {
      task();
    } catch (error) {
      this.#dependencies.logger.error({ err: error }, 'A delivery failed.');
    }
  }
}

function createGroup(): Group {
  return { participants: [], guests: [], deliveries: [] };
}
