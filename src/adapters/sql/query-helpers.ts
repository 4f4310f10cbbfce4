import {
  type Insertable,
  type InsertQueryBuilder,
  type InsertResult,
  PostgresAdapter,
  type RawBuilder,
  sql,
} from 'kysely';
import type { PlayerInfo } from '../../protocol/frames.ts';
import type { RatingChange } from '../../protocol/reports.ts';
import { refuse } from '../../service/errors.ts';
import type { Database, Schema } from './schema.ts';

// Bulk rows are passed as one JSON parameter. The statement text is then constant, so it is cheap to build and is
// prepared once. SQLite may misparse the last digit of a fraction in JSON, so pass fractions as ordinary parameters.

export function isPostgres(db: Database): boolean {
  return db.getExecutor().adapter instanceof PostgresAdapter;
}

/** `rows` must not be empty, and every row must have the same keys. */
export function insertRows<Table extends keyof Schema>(
  db: Database,
  table: Table,
  rows: readonly Partial<Insertable<Schema[Table]>>[],
): InsertQueryBuilder<Schema, Table, InsertResult> {
  const columns = Object.keys(rows[0]);
  const selection = isPostgres(db)
    ? sql`select ${sql.raw(columns.map((column) => `"${column}"`).join())}
        from json_populate_recordset(null::${sql.table(table)}, ${JSON.stringify(rows)})`
    : // Without a "where", SQLite would parse an "on conflict" as part of a join.
      sql`select ${sql.raw(columns.map((column) => `value->>'${column}'`).join())}
        from json_each(${JSON.stringify(rows)}) where true`;
  return db
    .insertInto(table)
    .columns(columns as never)
    .expression(selection);
}

/** A table with a row for each tuple, whose items are `value->>0`, `value->>1` and so on. */
export function toTupleTable(
  db: Database,
  list: readonly (readonly (string | number | null)[])[],
): RawBuilder<unknown> {
  const json = JSON.stringify(list);
  return isPostgres(db) ? sql`json_array_elements(${json})` : sql`json_each(${json})`;
}

/** A subquery of the distinct `ids`, for the right operand of `in`. */
export function toIdSubquery(db: Database, ids: Iterable<string>): RawBuilder<string> {
  const list = Array.from(new Set(ids), (id) => [id]);
  return sql`(select value->>0 from ${toTupleTable(db, list)})`;
}

export const PLAYER_COLUMNS = ['players.id', 'players.name', 'players.bot', 'players.name_key'] as const;

export function toPlayerInfo({
  id,
  name,
  bot,
  name_key,
}: Pick<Schema['players'], 'id' | 'name' | 'bot' | 'name_key'>): PlayerInfo {
  return { id, name, bot: bot === 1, registered: name_key !== null };
}

export function getRatingChange({
  rating_before: before,
  rating_after: after,
}: Pick<Schema['seats'], 'rating_before' | 'rating_after'>): RatingChange | undefined {
  if (before === null) return undefined;
  return after === null ? { before, after: before, held: true } : { before, after };
}

/** Keeps each statement well below the parameter limits of both databases. */
const MAX_ROWS_PER_STATEMENT = 500;

export async function runInSlices<Row>(
  rows: readonly Row[],
  run: (slice: Row[]) => Promise<unknown>,
): Promise<void> {
  for (let start = 0; start < rows.length; start += MAX_ROWS_PER_STATEMENT) {
    await run(rows.slice(start, start + MAX_ROWS_PER_STATEMENT));
  }
}

/** A keyset pagination cursor: the sort value and the id of a page's last row. The next page starts below it. */
export function formatCursor(number: number, id: string): string {
  return `${number}_${id}`;
}

export function buildCursorCondition(
  numberColumn: string,
  idColumn: string,
  cursor: string,
): RawBuilder<boolean> {
  const [number, id] = cursor.split('_');
  const isValidNumber = numberColumn === 'value' ? Number.isFinite : Number.isSafeInteger;
  if (!/^[\w-]+$/.test(id ?? '') || !number || !isValidNumber(Number(number)))
    refuse('bad-request', '"after" is not the "next" of any page.');
  return sql<boolean>`(${sql.ref(numberColumn)}, ${sql.ref(idColumn)}) < (${Number(number)}, ${id})`;
}
