import { sql } from 'kysely';
import type { Migration } from 'kysely/migration';
import { GridplayError } from '../../../core/index.ts';
import type { Database } from '../schema.ts';
import { firstMigration } from './001-first.ts';
import { streamMigration } from './002-stream.ts';
import { resultsMigration } from './003-results.ts';

/** In order of application. Never edit a released migration: append a new one. */
export const MIGRATIONS: Readonly<Record<string, Migration>> = {
  '001-first': firstMigration,
  '002-stream': streamMigration,
  '003-results': resultsMigration,
};

/** The name and columns are those of Kysely's `Migrator`, with which version 0.1 reads and writes this table. */
export const DEFAULT_HISTORY_TABLE = 'kysely_migration';

/**
 * Applies the pending migrations, and refuses a database that has an unknown one. Call it in a transaction that
 * excludes other migrators. Kysely's `Migrator` is not used because its lock and its table lookup span all schemas.
 */
export async function migrate(
  db: Database,
  migrations = MIGRATIONS,
  history = { table: DEFAULT_HISTORY_TABLE, exists: false },
): Promise<void> {
  const table = sql.table(history.table);
  // Even with "if not exists", PostgreSQL requires a writable server and the CREATE privilege.
  if (!history.exists) {
    await sql`create table if not exists ${table}
      (name varchar(255) not null primary key, "timestamp" varchar(255) not null)`.execute(db);
  }
  const { rows } = await sql<{ name: string }>`select name from ${table}`.execute(db);
  const appliedNames = new Set(rows.map(({ name }) => name));
  if (!appliedNames.isSubsetOf(new Set(Object.keys(migrations)))) {
    throw new GridplayError(
      'data-too-new',
      'This data was written by a later release of Gridplay. Upgrade to open it.',
    );
  }
  for (const [name, migration] of Object.entries(migrations)) {
    if (appliedNames.has(name)) continue;
    await migration.up(db);
    await sql`insert into ${table} values (${name}, ${new Date().toISOString()})`.execute(db);
  }
}
