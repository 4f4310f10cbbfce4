import type { PostgresPool, PostgresPoolClient } from 'kysely';
import pg from 'pg';
import type { Connector } from './connector.ts';

export interface PoolSettings {
  readonly maxConnections: number;
  /** For a statement, and for an idle transaction. 0 is no timeout. */
  readonly timeoutMs: number;
  /** Identifies the sessions of an expired node, which another node terminates. */
  readonly applicationName: string;
}

interface Connection {
  readonly client: pg.Client;
  readonly generation: number;
  isBroken: boolean;
  idleTimer?: NodeJS.Timeout;
}

const ACQUIRE_TIMEOUT_MS = 5000;
const IDLE_TIMEOUT_MS = 10_000;
/** Added to the client's timeout, so that the server's own timeout error normally arrives first. */
const CLIENT_TIMEOUT_MARGIN_MS = 2000;
const READ_ONLY_TRANSACTION = '25006';
/** The SQLSTATE classes after which the server closes the connection. */
const FATAL_ERROR_CODE = /^(08|57P|25P03)/;

const TYPE_PARSERS = new pg.TypeOverrides();
TYPE_PARSERS.setTypeParser(pg.types.builtins.INT8, Number);

/** A connection pool over a `Connector`. `pg.Pool` is bound to one host and one transport, so it cannot fail over. */
export class ConnectionPool implements PostgresPool {
  readonly options: PoolSettings;
  readonly #connector: Connector;
  readonly #idleConnections: Connection[] = [];
  readonly #waiters = new Set<() => void>();
  #activeCount = 0;
  #drained: PromiseWithResolvers<void> | undefined;

  constructor(connector: Connector, settings: PoolSettings) {
    this.#connector = connector;
    this.options = settings;
  }

  async connect(): Promise<PostgresPoolClient> {
    await this.#acquireSlot();
    try {
      if (this.#drained) throw new Error('The PostgreSQL connection pool is closed.');
      const connection = this.#takeIdleConnection() ?? (await this.#openConnection());
      const query = (text: string, values: unknown[]): Promise<unknown> =>
        connection.client.query(text, values).catch((error) => this.#handleQueryError(connection, error));
      return {
        query: query as PostgresPoolClient['query'],
        release: (discard) => this.#releaseConnection(connection, discard),
      };
    } catch (error) {
      this.#releaseSlot();
      throw error;
    }
  }

  /** Resolves once every connection in use has been released. */
  async end(): Promise<void> {
    this.#drained ??= Promise.withResolvers();
    for (const connection of this.#idleConnections.splice(0)) closeConnection(connection);
    if (this.#activeCount > 0) await this.#drained.promise;
  }

  async #acquireSlot(): Promise<void> {
    const { maxConnections } = this.options;
    if (this.#activeCount < maxConnections) return void this.#activeCount++;
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const timer = setTimeout(() => {
      this.#waiters.delete(resolve);
      reject(
        new Error(`All ${maxConnections} PostgreSQL connections were busy for ${ACQUIRE_TIMEOUT_MS} ms.`),
      );
    }, ACQUIRE_TIMEOUT_MS);
    this.#waiters.add(resolve);
    await promise;
    clearTimeout(timer);
  }

  /** Passes the slot to the first waiter, if there is one. */
  #releaseSlot(): void {
    const [waiter] = this.#waiters;
    if (this.#waiters.delete(waiter)) waiter();
    else if (--this.#activeCount === 0) this.#drained?.resolve();
  }

  #takeIdleConnection(): Connection | undefined {
    for (;;) {
      const connection = this.#idleConnections.pop();
      clearTimeout(connection?.idleTimer);
      if (!connection || (!connection.isBroken && connection.generation === this.#connector.generation))
        return connection;
      closeConnection(connection);
    }
  }

  async #openConnection(): Promise<Connection> {
    const { timeoutMs, applicationName } = this.options;
    const { generation } = this.#connector;
    const client = await this.#connector.connect({
      types: TYPE_PARSERS,
      application_name: applicationName,
      query_timeout: timeoutMs && timeoutMs + CLIENT_TIMEOUT_MARGIN_MS,
    });
    const connection = { client, generation, isBroken: false };
    client.on('error', () => closeConnection(connection));
    try {
      await this.#connector.queryValue(client, buildSessionSetup(timeoutMs));
    } catch (error) {
      closeConnection(connection);
      throw error;
    }
    return connection;
  }

  #releaseConnection(connection: Connection, discard = false): void {
    if (discard || connection.isBroken || this.#drained) {
      closeConnection(connection);
    } else {
      this.#idleConnections.push(connection);
      connection.idleTimer = setTimeout(() => {
        this.#idleConnections.splice(this.#idleConnections.indexOf(connection), 1);
        closeConnection(connection);
      }, IDLE_TIMEOUT_MS);
    }
    this.#releaseSlot();
  }

  #handleQueryError(connection: Connection, error: unknown): never {
    const code = error instanceof pg.DatabaseError ? error.code : undefined;
    // Connections that only read would never get this error, and would keep reading from the demoted server.
    if (code === READ_ONLY_TRANSACTION) this.#connector.generation++;
    // After a client-side timeout the session may still be inside its transaction.
    if (code === undefined || FATAL_ERROR_CODE.test(code)) closeConnection(connection);
    throw error;
  }
}

/**
 * Session-level settings override `options`, role and database defaults, and a later configuration reload. They are
 * not start-up parameters because PgBouncer rejects those. Only `remote_apply` is stronger than `on`.
 */
function buildSessionSetup(timeoutMs: number): string {
  return `select
    set_config('synchronous_commit',
      case current_setting('synchronous_commit') when 'remote_apply' then 'remote_apply' else 'on' end, false),
    set_config('default_transaction_isolation', 'read committed', false),
    set_config('extra_float_digits', '3', false),
    set_config('statement_timeout', '${timeoutMs}', false),
    set_config('idle_in_transaction_session_timeout', '${timeoutMs}', false)`;
}

function closeConnection(connection: Connection): void {
  clearTimeout(connection.idleTimer);
  if (!connection.isBroken) void connection.client.end();
  connection.isBroken = true;
}
