import type { Database } from './schema.ts';

/**
 * Whether a query must see the batches that were committed before it was issued. SQLite commits a batch to a
 * journal and applies it to the tables later. PostgreSQL has no journal, so there every query sees them.
 *
 * - `strong`: the journal is applied first.
 * - `eventual`: it need not be, because the result does not depend on unapplied batches.
 * - `strong-on-miss`: it is applied, and the query repeated, only if the query resolves to undefined.
 */
export type ReadConsistency = 'strong' | 'eventual' | 'strong-on-miss';

export interface Query<Args extends unknown[], Result> {
  (db: Database, ...args: Args): Result;
  readonly consistency: ReadConsistency;
}

/** Declares the implementation of a `Store` method together with the consistency that it needs. */
export function defineQuery<Args extends unknown[], Result>(
  consistency: ReadConsistency,
  run: (db: Database, ...args: Args) => Result,
): Query<Args, Result> {
  return Object.assign(run, { consistency });
}
