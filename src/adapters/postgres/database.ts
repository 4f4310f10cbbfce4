import { Kysely, PostgresDialect, sql } from 'kysely';
import type pg from 'pg';
import { GridplayError, getErrorMessage } from '../../core/index.ts';
import { quoteValue } from '../../core/json.ts';
import { DEFAULT_HISTORY_TABLE, MIGRATIONS, migrate } from '../sql/migrations/migrate.ts';
import type { Database, Schema } from '../sql/schema.ts';
import { Connector, describeError } from './connector.ts';
import { ConnectionPool, type PoolSettings } from './pool.ts';

/** The database server's clock in milliseconds, which all nodes share. */
export const NOW = sql<number>`(extract(epoch from clock_timestamp()) * 1000)::bigint`;

/** SQL_ASCII stores bytes without conversion, so UTF-8 text round-trips. */
const SUPPORTED_ENCODINGS = ['UTF8', 'SQL_ASCII'];
/** The client of each probe query. A repeat exposes round-robin reuse of sessions, and a switch exposes LIFO reuse. */
const PROBE_CLIENT_INDEXES = [0, 0, 1, 1, 0, 1, 0, 0, 1];

export function openDatabase(target: string | Connector, settings: PoolSettings): Database {
  const pool = new ConnectionPool(toConnector(target), settings);
  return new Kysely<Schema>({ dialect: new PostgresDialect({ pool }) });
}

/** Checks the server and applies pending migrations, with no timeout. Resolves to the cluster's identifier. */
export async function prepareDatabase(target: string | Connector): Promise<string> {
  const connector = toConnector(target);
  const db = openDatabase(connector, {
    maxConnections: 1,
    timeoutMs: 0,
    applicationName: 'gridplay-migration',
  });
  try {
    await checkServer(connector);
    return await db.transaction().execute(migrateSchema);
  } catch (error) {
    throw toStartupError(error);
  } finally {
    await db.destroy();
  }
}

export function toStartupError(cause: unknown): GridplayError {
  if (cause instanceof GridplayError) return cause;
  return new GridplayError('cannot-reach-postgres', `Cannot use PostgreSQL: ${describeError(cause)}`, {
    cause,
  });
}

function toConnector(target: string | Connector): Connector {
  return typeof target === 'string' ? new Connector(target) : target;
}

/** It changes no session setting, because a transaction pooler would pass the change on to other clients. */
async function checkServer(connector: Connector): Promise<void> {
  const clients: pg.Client[] = [];
  try {
    while (clients.length < 2) clients.push(await connector.connect({ application_name: 'gridplay-check' }));
    const backendIds = [new Set<unknown>(), new Set<unknown>()];
    for (const index of PROBE_CLIENT_INDEXES)
      backendIds[index].add(await connector.queryValue(clients[index], 'select pg_backend_pid()'));
    if (backendIds.some(({ size }) => size > 1) || !backendIds[0].isDisjointFrom(backendIds[1])) {
      throw new Error(
        'a connection pooler in transaction or statement mode shares sessions between clients, so session settings ' +
          'such as synchronous_commit would be lost. Set pool_mode=session, or connect directly.',
      );
    }
    const encoding = String(await connector.queryValue(clients[0], 'show server_encoding'));
    if (!SUPPORTED_ENCODINGS.includes(encoding)) {
      throw new Error(
        `the database's encoding is ${encoding}, which cannot store every player's name. Copy it to a UTF8 database: ` +
          'createdb --encoding=UTF8 --locale=C --template=template0 NEW && pg_dump --encoding=UTF8 OLD | psql NEW',
      );
    }
  } finally {
    for (const client of clients) void client.end();
  }
}

interface Installation {
  readonly schema: string;
  /** The table that lists the applied migrations. Undefined if the schema has no Gridplay tables yet. */
  readonly historyTable?: string;
}

/** Kysely's default name belongs to any other Kysely application in the database, whatever its schema. */
const HISTORY_TABLE = 'gridplay_migration';
/** Version 0.1 used the default name. Its databases keep it, so that 0.1 sees later migrations and refuses them. */
const VERSION_0_1_TABLES = [DEFAULT_HISTORY_TABLE, 'uptime', 'chunks', 'tallies'];
const DUPLICATE_TABLE = '42P07';

/** Migrates the schema that `search_path` selects. Resolves to the identifier that prefixes its Redis keys. */
async function migrateSchema(transaction: Database): Promise<string> {
  const { schema } = await findInstallation(transaction);
  await sql`select pg_advisory_xact_lock(hashtext('gridplay migration'), hashtext(${schema})),
    set_config('search_path', quote_ident(${schema}), true)`.execute(transaction);
  // Another node may have created the tables while this one waited for the lock.
  const { historyTable } = await findInstallation(transaction);
  const history = { table: historyTable ?? HISTORY_TABLE, exists: historyTable !== undefined };
  await migrate(transaction, MIGRATIONS, history).catch((error) => {
    if (error.code !== DUPLICATE_TABLE) throw error;
    throw new Error(
      `${getErrorMessage(error)} in schema ${quoteValue(schema)}. Create a schema for Gridplay, and select it with search_path.`,
    );
  });
  // A copy in another schema has the same timestamps. "public" is omitted to keep the identifier of version 0.1.
  const { rows } = await sql<{ id: string }>`
    select substr(md5(current_database() || min(timestamp) || ${schema === 'public' ? '' : schema}), 1, 8) as id
    from ${sql.table(history.table)}`.execute(transaction);
  return rows[0].id;
}

async function findInstallation(db: Database): Promise<Installation> {
  const { rows } = await sql<{ schema: string; tables: string[] }>`
    select nspname as schema, array(
      select relname::text from pg_class
      where relnamespace = pg_namespace.oid and relname = any(${[HISTORY_TABLE, ...VERSION_0_1_TABLES]})
    ) as tables
    from unnest(current_schemas(false)) with ordinality as path(nspname, index) join pg_namespace using (nspname)
    order by index`.execute(db);
  if (rows.length === 0) {
    const { rows: settings } = await sql<{ search_path: string }>`show search_path`.execute(db);
    throw new Error(
      `search_path (${settings[0].search_path}) names no schema that exists and that this role may use. Create the schema first.`,
    );
  }
  const firstSchema = rows[0].schema;
  for (const { schema, tables } of rows) {
    if (tables.includes(HISTORY_TABLE)) {
      if (schema === firstSchema) return { schema, historyTable: HISTORY_TABLE };
      throw new Error(
        `search_path starts with ${quoteValue(firstSchema)}, but ${quoteValue(schema)} has Gridplay's tables. Set it to only one of them.`,
      );
    }
    if (VERSION_0_1_TABLES.every((table) => tables.includes(table)))
      return { schema, historyTable: DEFAULT_HISTORY_TABLE };
  }
  return { schema: firstSchema };
}
