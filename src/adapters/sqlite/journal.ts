import type { StatementSync } from 'node:sqlite';
import type { Batch } from '../../service/ports/store.ts';
import { applyBatches } from '../sql/batch-writer.ts';
import type { Database } from '../sql/schema.ts';
import { type Connection, runInTransaction } from './database.ts';

/** The journal is applied once it holds this much, so that most matches need one chunk, written once. */
const MAX_UNAPPLIED_LENGTH = 500_000;

/**
 * A commit is one row and one fsync, whatever it holds. The rows are applied to the other tables later:
 * when the journal is full, and before any read that depends on them.
 */
export class Journal {
  /** Counts from 1, since the last run may have left rows. */
  appendCount = 1;
  appliedCount = 0;
  readonly #connection: Connection;
  readonly #db: Database;
  readonly #insert: StatementSync;
  #unappliedLength = 0;

  constructor(connection: Connection, db: Database) {
    this.#connection = connection;
    this.#db = db;
    this.#insert = connection.prepare('INSERT INTO journal (batch) VALUES (?)');
  }

  get isFull(): boolean {
    return this.#unappliedLength >= MAX_UNAPPLIED_LENGTH;
  }

  append(batch: string): void {
    this.#insert.run(batch);
    this.#unappliedLength += batch.length;
    this.appendCount++;
  }

  /** `force` is for a process that shares the database, and so does not know what the server has appended. */
  async apply({ force = false } = {}): Promise<void> {
    if (this.appliedCount === this.appendCount && !force) return;
    // No fsync: if a power cut loses this transaction, the journal rows remain and are applied again.
    this.#connection.exec('PRAGMA synchronous = NORMAL');
    try {
      await runInTransaction(this.#connection, async () => {
        const rows = await this.#db.selectFrom('journal').select('batch').orderBy('id').execute();
        if (rows.length === 0) return;
        const batches = rows.map(({ batch }): Batch => JSON.parse(batch));
        await applyBatches(this.#db, batches);
        await this.#db
          .updateTable('uptime')
          .set({ ms: batches[batches.length - 1].time })
          .execute();
        await this.#db.deleteFrom('journal').execute();
      });
      this.#unappliedLength = 0;
      this.appliedCount = this.appendCount;
    } finally {
      this.#connection.exec('PRAGMA synchronous = FULL');
    }
  }
}
