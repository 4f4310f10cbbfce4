import { sql } from 'kysely';
import { createStorageError, createTableUnavailableError } from '../../service/errors.ts';
import {
  type Claim,
  getNodeAddress,
  type Membership,
  type MembershipListener,
} from '../../service/ports/membership.ts';
import { runPeriodically, type Time } from '../../service/ports/time-source.ts';
import type { Database } from '../sql/schema.ts';
import type { Connector } from './connector.ts';
import { NOW, openDatabase } from './database.ts';

const LEASE_MS = 3000;
const RENEW_INTERVAL_MS = 400;
/** The maximum advance of the service time between two heartbeats. The rest of a longer gap is downtime. */
const MAX_UPTIME_STEP_MS = 1500;
const SLOT_COUNT = 256;

export function getApplicationName(address: string): string {
  return `gridplay-${address}`;
}

/** A node's row in `nodes`. The node renews it periodically, and any other node deletes it once it has expired. */
export class Lease implements Membership {
  node = '';
  nodes: readonly string[] = [];
  slot = 0;
  readonly slotCount = SLOT_COUNT;
  /** False from when the row is known to be deleted until the node has inserted a new one. */
  isHeld = false;
  readonly #address: string;
  readonly #time: Time;
  readonly #sharedDb: Database;
  /** A dedicated connection, so that a heartbeat never queues behind other queries. */
  readonly #db: Database;
  #listener: MembershipListener | undefined;
  #stopHeartbeat: (() => void) | undefined;
  #cleanup: Promise<void> | undefined;
  #joinCount = 0;
  #renewedAt = Number.NEGATIVE_INFINITY;
  #connectedSince = 0;

  constructor(connector: Connector, sharedDb: Database, address: string, time: Time) {
    this.#address = address;
    this.#time = time;
    this.#sharedDb = sharedDb;
    this.#db = openDatabase(connector, {
      maxConnections: 1,
      timeoutMs: LEASE_MS,
      applicationName: getApplicationName(address),
    });
  }

  async join(): Promise<void> {
    const node = `${this.#address}.${++this.#joinCount}`;
    const { rows } = await sql<{ slot: number }>`
      insert into nodes (id, slot, expires_at)
      select ${node}, free, ${NOW} + ${LEASE_MS} from generate_series(0, ${SLOT_COUNT - 1}::int) as free
      where free not in (select slot from nodes) order by random() limit 1
      on conflict do nothing returning slot`.execute(this.#db);
    if (rows.length === 0) throw new Error(`All ${SLOT_COUNT} node slots of the cluster are in use.`);
    this.node = node;
    this.slot = rows[0].slot;
    this.nodes = [...this.nodes, node];
    this.isHeld = true;
    this.#stopHeartbeat ??= runPeriodically(
      this.#time,
      RENEW_INTERVAL_MS,
      () => this.#runHeartbeat(),
      () => this.#recordRenewalFailure(),
    );
  }

  listen(listener: MembershipListener): void {
    this.#listener = listener;
  }

  refresh(): void {
    if (this.isHeld) this.#renewLease().catch(() => this.#recordRenewalFailure());
  }

  /** Finds the owner of `table`. If that node is gone, the table fails over to this one. */
  async claim(table: string): Promise<Claim | undefined> {
    const { node } = this;
    if (!this.isHeld) throw createTableUnavailableError();
    try {
      for (;;) {
        const found = await this.#sharedDb
          .selectFrom('matches')
          .leftJoin('nodes', 'nodes.id', 'matches.owner')
          .select(['owner', 'nodes.id as liveOwner'])
          .where('matches.id', '=', table)
          .executeTakeFirst();
        if (!found) return undefined;
        if (found.liveOwner !== null) return { owner: found.liveOwner, isAdopted: false };
        // A node id is never reused, so the only race is with another claimant. This compare-and-set resolves it.
        const { numUpdatedRows } = await this.#sharedDb
          .updateTable('matches')
          .set({ owner: node })
          .where('id', '=', table)
          .where('owner', 'is not distinct from', found.owner)
          .executeTakeFirst();
        if (numUpdatedRows > 0) return { owner: node, isAdopted: true };
      }
    } catch (error) {
      throw createStorageError(error);
    }
  }

  /** Handles the deletion of the row of `node`: if that is this node's lease, the listener is told to drop its tables. */
  markLost(node: string): void {
    if (node !== this.node || !this.isHeld) return;
    this.isHeld = false;
    this.#cleanup = this.#listener?.onExpelled();
  }

  async leave(): Promise<void> {
    this.#stopHeartbeat?.();
    this.isHeld = false;
    await this.#db
      .deleteFrom('nodes')
      .where('id', '=', this.node)
      .execute()
      .catch(() => undefined);
    await this.#db.destroy();
  }

  async #runHeartbeat(): Promise<void> {
    if (!this.isHeld) {
      await this.#cleanup;
      await this.join();
    }
    const expired = await this.#renewLease();
    // After a database outage every lease has expired, so allow each node one lease period to renew.
    if (expired.length === 0 || this.#time.elapsed() - this.#connectedSince < LEASE_MS) return;
    await this.#evictNodes(expired);
    await this.#renewLease();
  }

  /** Resolves to the nodes whose lease has expired. It is one statement, so a paused node holds no lock. */
  async #renewLease(): Promise<string[]> {
    const { node } = this;
    const isServing = this.#listener?.isServing() ?? false;
    const step = sql`least(greatest(${NOW} - read_at, 0), ${MAX_UPTIME_STEP_MS})`;
    const { rows } = await sql<{ id: string; expired: boolean; renewed: boolean; ms: number | null }>`
      with renewed as (update nodes set expires_at = ${NOW} + ${LEASE_MS} where id = ${node} returning id),
        moved as (update uptime set ms = ms + ${step}, read_at = ${NOW} where ${isServing} returning ms)
      select id, expires_at < ${NOW} as expired, exists (select from renewed) as renewed, (select ms from moved)
      from nodes`.execute(this.#db);
    if (!rows[0]?.renewed) {
      this.markLost(node);
      return [];
    }
    const now = this.#time.elapsed();
    if (now - this.#renewedAt > LEASE_MS) this.#connectedSince = now;
    this.#renewedAt = now;
    if (rows[0].ms !== null) this.#listener?.onServiceTime(rows[0].ms);
    const liveNodes = rows.map(({ id }) => id);
    const removedNodes = this.nodes.filter((other) => !liveNodes.includes(other));
    this.nodes = liveNodes;
    if (removedNodes.length > 0) this.#listener?.onNodesRemoved(removedNodes);
    return rows.filter(({ id, expired }) => expired && id !== node).map(({ id }) => id);
  }

  /**
   * A commit locks its node's row, so terminate the nodes' sessions first. Only sessions with a lock in this schema
   * (on a table, or the score lock) qualify: a copied schema or database lists nodes that still serve the original.
   */
  async #evictNodes(nodes: readonly string[]): Promise<void> {
    const names = nodes.map((node) => getApplicationName(getNodeAddress(node)));
    await sql`select pg_terminate_backend(pid) from pg_stat_activity
      where application_name = any(${names}) and usename = current_user and pid <> pg_backend_pid()
      and pid in (
        select pid from pg_locks join pg_class on pg_class.oid = coalesce(relation, objid)
        where database = (select oid from pg_database where datname = current_database())
        and relnamespace = (select relnamespace from pg_class where oid = 'nodes'::regclass)
      )`.execute(this.#db);
    await this.#db.deleteFrom('nodes').where('id', 'in', nodes).where('expires_at', '<', NOW).execute();
  }

  #recordRenewalFailure(): void {
    this.#renewedAt = Number.NEGATIVE_INFINITY;
  }
}
