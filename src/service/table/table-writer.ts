import type { CommitParticipant, Delivery, GroupCommitter } from '../group-committer.ts';
import type { Append } from '../ports/store.ts';
import { buildSummary } from './summary.ts';
import { getStoredDeadline, type TableState, WAKE_HORIZON_MS } from './table-state.ts';

/** A stored deadline may be early by this share of `abandonedMs`, which saves rewriting it at every step. */
const DEADLINE_TOLERANCE = 0.005;
const SUMMARY_ENTRY_TYPES = ['sit', 'stand', 'start', 'close'];

/** Tracks how much of one table's log is committed, and builds the append for the rest. */
export class TableWriter {
  readonly #committer: GroupCommitter;
  readonly #participant: CommitParticipant;
  readonly #state: TableState;
  #committedLength: number;
  #submittedLength: number;
  #storedDeadline: number | null | undefined;
  #pendingBatchCount = 0;
  #isInOpenBatch = false;

  /** `storedDeadline` is undefined for a new table. */
  constructor(
    committer: GroupCommitter,
    participant: CommitParticipant,
    state: TableState,
    storedDeadline: number | null | undefined,
  ) {
    this.#committer = committer;
    this.#participant = participant;
    this.#state = state;
    this.#committedLength = this.#submittedLength =
      storedDeadline === undefined ? 0 : state.log.entries.length;
    this.#storedDeadline = storedDeadline;
  }

  get hasPendingCommit(): boolean {
    return this.#pendingBatchCount > 0;
  }

  get hasDeadlineToWrite(): boolean {
    return this.#getDeadlineToWrite() !== undefined;
  }

  /** Adds the table to the next batch. */
  write(): void {
    if (this.#isInOpenBatch) return;
    this.#isInOpenBatch = true;
    this.#pendingBatchCount++;
    this.#committer.write(this.#participant);
  }

  /** Sends `delivery` at once if the whole log is committed, and otherwise after the commit. */
  deliver(delivery: Delivery): void {
    if (!this.hasPendingCommit) {
      delivery.send();
      return;
    }
    this.write();
    this.#committer.deliver(delivery);
  }

  takeAppend(): Append | undefined {
    const { id, log } = this.#state;
    this.#isInOpenBatch = false;
    const seq = this.#submittedLength;
    const entries = log.entries.slice(seq);
    // The last step is committed once, and so is the summary that scores the match.
    const hasNewSummary = entries.some(({ type }) =>
      type ? SUMMARY_ENTRY_TYPES.includes(type) : log.status === 'over',
    );
    const wakeAt = hasNewSummary ? getStoredDeadline(this.#state) : this.#getDeadlineToWrite();
    if (entries.length === 0 && wakeAt === undefined) return undefined;
    this.#submittedLength += entries.length;
    if (wakeAt !== undefined) this.#storedDeadline = wakeAt;
    const hasNewPosition = entries.some(
      ({ type }) => type === undefined || type === 'start' || type === 'takeback',
    );
    const checksum = hasNewPosition ? log.takeChecksum() : undefined;
    return {
      table: id,
      seq,
      entries,
      checksum,
      wakeAt,
      summary: hasNewSummary ? buildSummary(log) : undefined,
    };
  }

  confirm(append: Append | undefined): void {
    if (append) this.#committedLength = append.seq + append.entries.length;
    this.#pendingBatchCount--;
  }

  /** Forgets every pending batch, and returns the length of the committed log. */
  reset(): number {
    this.#pendingBatchCount = 0;
    this.#isInOpenBatch = false;
    this.#storedDeadline = undefined;
    this.#submittedLength = this.#committedLength;
    return this.#committedLength;
  }

  /** Undefined if the stored deadline is close enough. */
  #getDeadlineToWrite(): number | null | undefined {
    const { subscribers, scheduler, limits } = this.#state;
    const deadline = getStoredDeadline(this.#state);
    const stored = this.#storedDeadline;
    if (deadline === stored) return undefined;
    if (deadline === null || stored === null || stored === undefined) return deadline;
    // The scan for due tables has passed the stored deadline, and would not load the table again.
    const isScanned = subscribers.size === 0 && stored <= scheduler.now() + WAKE_HORIZON_MS;
    const isTooEarly = deadline > stored + DEADLINE_TOLERANCE * limits.abandonedMs;
    return deadline < stored || isTooEarly || isScanned ? deadline : undefined;
  }
}
