import { setTimeout as sleep } from 'node:timers/promises';
import { GridplayError } from '../../core/index.ts';
import { createStorageError } from '../../service/errors.ts';
import type { Batch, Store } from '../../service/ports/store.ts';
import type { Time } from '../../service/ports/time-source.ts';
import { applyBatches } from '../sql/batch-writer.ts';
import { type ConsistencyReport, checkConsistency } from '../sql/integrity.ts';
import { getQuery, QUERY_NAMES, type Queries } from '../sql/queries.ts';
import type { Database } from '../sql/schema.ts';
import { lockScores } from '../sql/standings.ts';
import { Connector } from './connector.ts';
import { openDatabase, prepareDatabase, toStartupError } from './database.ts';
import { getApplicationName, Lease } from './lease.ts';

const POOL_SETTINGS = { maxConnections: 8, timeoutMs: 10_000 };
const UNIQUE_VIOLATION = '23505';

/** The store for a worker or an admin command, which owns no table and so commits no batch. */
export async function openPostgresStore(url: string): Promise<Store> {
  const { db } = await openToolDatabase(url);
  return createStore(db, () => Promise.reject(new Error('Only a node can commit.')));
}

/** The store and the membership for a node of the cluster. The database must have been prepared. */
export async function joinPostgres(
  url: string,
  address: string,
  time: Time,
): Promise<{ store: Store; membership: Lease }> {
  const connector = new Connector(url);
  const settings = { ...POOL_SETTINGS, applicationName: getApplicationName(address) };
  const db = openDatabase(connector, settings);
  // A dedicated connection, so that a commit never queues behind reads.
  const writer = openDatabase(connector, { ...settings, maxConnections: 1 });
  const lease = new Lease(connector, db, address, time);
  try {
    // The retry is for two nodes that chose the same slot concurrently.
    await lease.join().catch(() => lease.join());
  } catch (error) {
    await lease.leave();
    throw toStartupError(error);
  }
  const store = createStore(db, (batch, onUnknownOutcome) =>
    commitBatch(writer, lease, batch, onUnknownOutcome),
  );
  const close = async (): Promise<void> => void (await Promise.all([db.destroy(), writer.destroy()]));
  return { store: { ...store, close }, membership: lease };
}

/** Prepares a database, and resolves to the cluster's identifier and the ids of its nodes. */
export async function describeCluster(url: string): Promise<{ name: string; nodes: string[] }> {
  const { db, clusterId } = await openToolDatabase(url);
  try {
    const nodes = await db.selectFrom('nodes').select('id').orderBy('id').execute();
    return { name: clusterId, nodes: nodes.map(({ id }) => id) };
  } finally {
    await db.destroy();
  }
}

/** Checks one snapshot of the database, while its nodes may be running. */
export async function checkPostgres(url: string): Promise<ConsistencyReport> {
  const { db } = await openToolDatabase(url, 0);
  try {
    return await db.transaction().setIsolationLevel('repeatable read').execute(checkConsistency);
  } finally {
    await db.destroy();
  }
}

/** Reporting commands also work on a standby. */
async function openToolDatabase(
  url: string,
  timeoutMs = POOL_SETTINGS.timeoutMs,
): Promise<{ db: Database; clusterId: string }> {
  const connector = new Connector(url, { allowReadOnly: true });
  const clusterId = await prepareDatabase(connector);
  return {
    db: openDatabase(connector, { ...POOL_SETTINGS, timeoutMs, applicationName: 'gridplay-tool' }),
    clusterId,
  };
}

function createStore(db: Database, commit: Store['commit']): Store {
  const throwUnavailable = (error: unknown): never => {
    throw error instanceof GridplayError ? error : createStorageError(error);
  };
  const bindQuery =
    (name: keyof Queries) =>
    (...args: unknown[]): Promise<unknown> =>
      getQuery(name)(db, ...args).catch((error) => {
        // Two nodes assigned the same account name concurrently.
        return name === 'updatePlayer' && error.code === UNIQUE_VIOLATION ? false : throwUnavailable(error);
      });
  return {
    ...(Object.fromEntries(QUERY_NAMES.map((name) => [name, bindQuery(name)])) as unknown as Queries),
    commit: (batch, onUnknownOutcome) => commit(batch, onUnknownOutcome).catch(throwUnavailable),
    close: () => db.destroy(),
  };
}

const RETRY_INTERVAL_MS = 200;

/** Commits a batch if this node holds its lease. It rejects only if the batch is known not to be committed. */
async function commitBatch(
  db: Database,
  lease: Lease,
  batch: Batch,
  onUnknownOutcome?: () => void,
): Promise<void> {
  const { node } = lease;
  let isWritten = false;
  try {
    await db.transaction().execute(async (transaction) => {
      // Fencing: the lock prevents deletion of the node's row until this transaction ends.
      const row = await transaction
        .selectFrom('nodes')
        .select('id')
        .where('id', '=', node)
        .forKeyShare()
        .executeTakeFirst();
      if (!row) lease.markLost(node);
      if (!row || !lease.isHeld) throw new Error(`Node ${node} has lost its lease.`);
      if (batch.appends.some(({ summary }) => summary?.counts?.length)) await lockScores(transaction);
      await applyBatches(transaction, [batch], node);
      isWritten = true;
    });
  } catch (error) {
    // The connection failed during COMMIT, so the outcome must be read from the database.
    if (isWritten) onUnknownOutcome?.();
    if (!isWritten || !(await wasCommitted(db, lease, node, batch))) throw error;
  }
}

async function wasCommitted(
  db: Database,
  lease: Lease,
  node: string,
  { appends, guests }: Batch,
): Promise<boolean> {
  const append = appends.find(({ entries }) => entries.length > 0);
  // A batch of only deadlines is idempotent, so it can be reported as failed and retried.
  if (!append && guests.length === 0) return false;
  const batchRowQuery = append
    ? db.selectFrom('chunks').select('match').where('match', '=', append.table).where('seq', '=', append.seq)
    : db.selectFrom('players').select('id').where('id', '=', guests[0].id);
  const hasLeaseRow = async (): Promise<boolean> =>
    (await db.selectFrom('nodes').select('id').where('id', '=', node).forUpdate().execute()).length > 0;
  while (lease.isHeld) {
    try {
      // The first lease check waits for the interrupted transaction to end. The second proves that no other
      // node wrote the row.
      const hadLeaseRow = await hasLeaseRow();
      const rowExists = (await batchRowQuery.execute()).length > 0;
      if (hadLeaseRow && (await hasLeaseRow())) return rowExists;
      lease.markLost(node);
    } catch {
      await sleep(RETRY_INTERVAL_MS);
    }
  }
  // The node has disconnected its clients, which read the outcome from the table's new owner.
  return false;
}
