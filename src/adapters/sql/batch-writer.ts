import { sql } from 'kysely';
import { buildSpans } from '../../service/events/event-builder.ts';
import type { MatchResult } from '../../service/leaderboards/score-ledger.ts';
import type { Append, Batch, TableSummary } from '../../service/ports/store.ts';
import type { Entry } from '../../service/table/entry.ts';
import { insertRows, toIdSubquery, toTupleTable } from './query-helpers.ts';
import type { Database, Schema } from './schema.ts';
import { scoreMatches } from './score-writer.ts';

/** The merged appends of several batches to one table. */
interface TableChange {
  readonly id: string;
  readonly seq: number;
  readonly entries: Entry[];
  readonly date: number;
  summary?: TableSummary;
  summaryDate: number;
  checksum?: Append['checksum'];
  wakeAt?: number | null;
}

/** Writes batches into the normalized tables. Call it in a transaction, so that scores change exactly once. */
export async function applyBatches(
  db: Database,
  batches: readonly Batch[],
  owner: string | null = null,
): Promise<void> {
  const changes = [...mergeByTable(batches).values()];
  await insertGuests(db, batches);
  const chunks = changes
    .filter(({ entries }) => entries.length > 0)
    .map(({ id, seq, entries, checksum, date }) => ({
      match: id,
      seq,
      entries: JSON.stringify(entries),
      checksum: checksum ? JSON.stringify(checksum) : null,
      saved_at: date,
    }));
  if (chunks.length > 0) await insertRows(db, 'chunks', chunks).execute();
  await addToOutbox(db, batches);
  const updatedIds = await upsertSummaries(db, changes, owner);
  await saveDeadlines(db, changes);
  await scoreMatches(db, getResults(batches, updatedIds));
}

function getResults(batches: readonly Batch[], updatedIds: ReadonlySet<string>): MatchResult[] {
  const results: MatchResult[] = [];
  for (const { appends, date } of batches) {
    for (const { table: match, summary } of appends) {
      if (!summary?.outcome || !summary.counts?.length || !updatedIds.has(match)) continue;
      const { game, preset = '', counts, outcome, seats } = summary;
      const players = seats.map((seat) => (seat && 'player' in seat && !seat.unscored ? seat.player : null));
      results.push({ match, game, preset, counts, date, players, outcome });
    }
  }
  return results;
}

function mergeByTable(batches: readonly Batch[]): Map<string, TableChange> {
  const changes = new Map<string, TableChange>();
  for (const { appends, date } of batches) {
    for (const { table: id, seq, entries, summary, wakeAt, checksum } of appends) {
      const change: TableChange = changes.get(id) ?? { id, seq, entries: [], date, summaryDate: date };
      changes.set(id, change);
      for (const entry of entries) change.entries.push(entry);
      change.checksum = checksum ?? change.checksum;
      if (summary) [change.summary, change.summaryDate] = [summary, date];
      if (wakeAt !== undefined) change.wakeAt = wakeAt;
    }
  }
  return changes;
}

async function insertGuests(db: Database, batches: readonly Batch[]): Promise<void> {
  const guests = batches.flatMap(({ guests, date }) => guests.map((guest) => ({ ...guest, date })));
  if (guests.length === 0) return;
  const players = guests.map(({ id, name, bot, date }) => ({ id, name, bot: Number(bot), created_at: date }));
  const tokens = guests.map(({ id, tokenHash }) => ({ hash: tokenHash, player: id }));
  await insertRows(db, 'players', players).execute();
  await insertRows(db, 'tokens', tokens).execute();
}

/** Returns the ids of the inserted or updated matches. The row of a finished match is never updated. */
async function upsertSummaries(
  db: Database,
  changes: readonly TableChange[],
  owner: string | null,
): Promise<Set<string>> {
  const withSummary = changes.filter(
    (change): change is TableChange & { summary: TableSummary } => !!change.summary,
  );
  if (withSummary.length === 0) return new Set();
  const matches = withSummary.map((change) => ({ ...toMatchRow(change), owner }));
  const saved = await insertRows(db, 'matches', matches)
    .onConflict((conflict) =>
      conflict
        .column('id')
        .doUpdateSet({
          status: sql`excluded.status`,
          public: sql`excluded.public`,
          seats: sql`excluded.seats`,
          outcome: sql`excluded.outcome`,
          aborted: sql`excluded.aborted`,
          wake_at: sql`excluded.wake_at`,
        })
        .where('matches.status', '!=', 'over'),
    )
    .returning(['id', 'created_at'])
    .execute();
  const createdAt = new Map(saved.map((row) => [row.id, row.created_at]));
  const updated = withSummary.filter(({ id }) => createdAt.has(id));
  const existingIds = updated.filter(({ seq }) => seq > 0).map(({ id }) => id);
  if (existingIds.length > 0)
    await db.deleteFrom('seats').where('match', 'in', toIdSubquery(db, existingIds)).execute();
  const seats = updated.flatMap(({ id, summary, summaryDate }) =>
    toSeatRows(id, summary, summary.outcome ? summaryDate : (createdAt.get(id) as number)),
  );
  if (seats.length > 0) await insertRows(db, 'seats', seats).execute();
  return new Set(createdAt.keys());
}

/** Updates `wake_at` of the changes that have no summary. */
async function saveDeadlines(db: Database, changes: readonly TableChange[]): Promise<void> {
  const deadlines = changes.flatMap(({ id, summary, wakeAt }) =>
    wakeAt === undefined || summary ? [] : [[id, wakeAt]],
  );
  if (deadlines.length === 0) return;
  await sql`with moved as materialized
      (select value->>0 as "match", cast(value->>1 as bigint) as due from ${toTupleTable(db, deadlines)})
    update matches set wake_at = due from moved where matches.id = moved."match"`.execute(db);
}

function toMatchRow({
  id,
  summary,
  wakeAt,
  date,
}: TableChange & { summary: TableSummary }): Omit<Schema['matches'], 'owner'> {
  return {
    id,
    game: summary.game,
    game_version: summary.gameVersion ?? null,
    preset: summary.preset ?? null,
    status: summary.status,
    public: Number(summary.public),
    aborted: Number(summary.aborted ?? false),
    seats: JSON.stringify(summary.seats),
    outcome: summary.outcome ? JSON.stringify(summary.outcome) : null,
    wake_at: wakeAt ?? null,
    created_at: date,
  };
}

function toSeatRows(
  match: string,
  { seats, status }: TableSummary,
  created_at: number,
): Omit<Schema['seats'], `rating_${string}`>[] {
  if (status === 'closed') return [];
  const open = Number(status !== 'over');
  return seats.flatMap((occupant, seat) =>
    occupant && 'player' in occupant
      ? [
          {
            match,
            player: occupant.player,
            seat,
            ticket: occupant.ticket ?? null,
            open,
            caused_abort: Number(occupant.causedAbort ?? false),
            created_at,
          },
        ]
      : [],
  );
}

/** Inserts at most one row. Call it in the transaction that writes the chunks of `batches`. */
async function addToOutbox(db: Database, batches: readonly Batch[]): Promise<void> {
  const spans = buildSpans(batches);
  if (spans.length === 0) return;
  const [[match, from]] = spans;
  await db
    .insertInto('outbox')
    .values({ id: `${match} ${from}`, spans: JSON.stringify(spans) })
    .execute();
}
