import { sql } from 'kysely';
import { GridplayError } from '../../core/index.ts';
import { runInSlices } from '../sql/query-helpers.ts';
import type { Database, Schema } from '../sql/schema.ts';
import { DataDirectory } from '../sqlite/data-directory.ts';
import { Journal } from '../sqlite/journal.ts';
import { openDatabase, prepareDatabase } from './database.ts';

const PAGE_ROW_COUNT = 2000;

/** Copies a data directory into an unused database in one transaction. Resolves to the row count of each table. */
export async function moveToPostgres(directory: string, url: string): Promise<Record<string, number>> {
  const data = await DataDirectory.open(directory, 'exclusive');
  const source = data.db;
  const target = openDatabase(url, { maxConnections: 1, timeoutMs: 0, applicationName: 'gridplay-move' });
  try {
    await prepareDatabase(url);
    await new Journal(data.connection, source).apply();
    return await target.transaction().execute(async (transaction) => {
      await requireUnused(transaction);
      const rowCounts: Record<string, number> = {};
      for (const { name } of await source.introspection.getTables()) {
        rowCounts[name] = await copyTable(source, transaction, name as keyof Schema);
      }
      return rowCounts;
    });
  } finally {
    await target.destroy();
    data.close();
  }
}

async function requireUnused(transaction: Database): Promise<void> {
  await sql`lock table nodes, players, matches`.execute(transaction);
  for (const table of ['nodes', 'players', 'matches'] as const) {
    if (!(await transaction.selectFrom(table).select('id').limit(1).executeTakeFirst())) continue;
    throw new GridplayError('database-in-use', `The database already has ${table}. Give an empty one.`);
  }
}

async function copyTable(source: Database, target: Database, table: keyof Schema): Promise<number> {
  await target.deleteFrom(table).execute();
  let rowCount = 0;
  for (let after = 0; ;) {
    const { rows } = await sql<{ source_rowid: number }>`
      select rowid as source_rowid, * from ${sql.table(table)} where rowid > ${after}
      order by rowid limit ${sql.lit(PAGE_ROW_COUNT)}`.execute(source);
    if (rows.length === 0) return rowCount;
    after = rows[rows.length - 1].source_rowid;
    rowCount += rows.length;
    const values = rows.map(({ source_rowid: _, ...row }) => row);
    await runInSlices(values, (slice) => target.insertInto(table).values(slice).execute());
  }
}
