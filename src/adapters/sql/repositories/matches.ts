import { sql } from 'kysely';
import type { HistoryPage, MatchSummary, TableStatus } from '../../../protocol/frames.ts';
import type { RatingChange } from '../../../protocol/reports.ts';
import type { HistoryQuery, OpenTable, SavedTable, TableSummary } from '../../../service/ports/store.ts';
import { parseChunks } from '../../../service/table/entry.ts';
import { getOccupantName } from '../../../service/table/summary.ts';
import { defineQuery } from '../define-query.ts';
import { buildCursorCondition, formatCursor, getRatingChange } from '../query-helpers.ts';
import type { Database } from '../schema.ts';
import { listPlayersById } from './players.ts';

export const getServiceTime = defineQuery('strong', async (db: Database): Promise<number> => {
  return (await db.selectFrom('uptime').select('ms').executeTakeFirstOrThrow()).ms;
});

export const loadTable = defineQuery(
  'strong',
  async (db: Database, id: string): Promise<SavedTable | undefined> => {
    const match = await db
      .selectFrom('matches')
      .select(['wake_at', 'outcome'])
      .where('id', '=', id)
      .executeTakeFirst();
    if (!match) return undefined;
    const chunks = await db
      .selectFrom('chunks')
      .select(['entries', 'checksum'])
      .where('match', '=', id)
      .orderBy('seq')
      .execute();
    const entries = parseChunks(chunks.map((chunk) => chunk.entries));
    const ids = entries.flatMap((entry) => (entry.type === 'sit' && entry.player ? [entry.player] : []));
    const checksum = chunks.findLast((chunk) => chunk.checksum !== null)?.checksum;
    return {
      entries,
      checksum: checksum ? JSON.parse(checksum) : undefined,
      players: await listPlayersById(db, ids),
      wakeAt: match.wake_at,
      outcome: match.outcome ? JSON.parse(match.outcome) : undefined,
      ratingChanges: match.outcome ? await getRatingChanges(db, id) : [],
    };
  },
);

export const listDueTables = defineQuery(
  'strong',
  async (db: Database, from: number, to: number): Promise<string[]> => {
    const rows = await db
      .selectFrom('matches')
      .select('id')
      .where('wake_at', '>', from)
      .where('wake_at', '<=', to)
      .orderBy('wake_at')
      .execute();
    return rows.map(({ id }) => id);
  },
);

export const listOpenTables = defineQuery('strong', (db: Database, player: string): Promise<OpenTable[]> => {
  // A literal, so that the query planner can use the partial index.
  return db
    .selectFrom('seats')
    .innerJoin('matches', 'matches.id', 'seats.match')
    .select(['id', 'ticket', 'game', 'game_version as gameVersion'])
    .where('player', '=', player)
    .where('open', '=', sql.lit(1))
    .execute();
});

export const getRatingChanges = defineQuery(
  'strong',
  async (db: Database, match: string): Promise<(RatingChange | null)[]> => {
    const rows = await db
      .selectFrom('seats')
      .select(['seat', 'rating_before', 'rating_after'])
      .where('match', '=', match)
      .execute();
    const changes: (RatingChange | null)[] = [];
    for (const row of rows) changes[row.seat] = getRatingChange(row) ?? null;
    return Array.from(changes, (change) => change ?? null);
  },
);

export const listAbortDates = defineQuery(
  'strong',
  async (db: Database, player: string, since: number): Promise<number[]> => {
    const rows = await db
      .selectFrom('seats')
      .select('created_at')
      .where('player', '=', player)
      .where('created_at', '>', since)
      .where('caused_abort', '=', 1)
      .execute();
    return rows.map((row) => row.created_at);
  },
);

export const listMatches = defineQuery(
  'strong',
  async (db: Database, { player, own, game, after, limit }: HistoryQuery): Promise<HistoryPage> => {
    const rows = await db
      .selectFrom('seats')
      .innerJoin('matches', 'matches.id', 'seats.match')
      .select(['id', 'game', 'preset', 'status', 'matches.seats', 'outcome', 'aborted', 'public'])
      .select(['matches.created_at', 'seats.created_at as sort_date'])
      .select(['seat', 'rating_before', 'rating_after'])
      .where('player', '=', player)
      .$if(!own, (query) => query.where('public', '=', 1))
      .$if(game !== undefined, (query) => query.where('game', '=', game ?? ''))
      .$if(after !== undefined, (query) =>
        query.where(buildCursorCondition('seats.created_at', 'match', after ?? '')),
      )
      .orderBy('seats.created_at', 'desc')
      .orderBy('match', 'desc')
      .limit(limit + 1)
      .execute();
    const page = rows
      .slice(0, limit)
      .map((row) => ({ ...row, seats: JSON.parse(row.seats) as TableSummary['seats'] }));
    const ids = page.flatMap(({ seats }) =>
      seats.flatMap((seat) => (seat && 'player' in seat ? [seat.player] : [])),
    );
    const players = await listPlayersById(db, ids);
    const matches = page.map(
      (row): MatchSummary => ({
        id: row.id,
        game: row.game,
        preset: row.preset ?? undefined,
        status: row.status as TableStatus,
        createdAt: row.created_at,
        seat: row.seat,
        players: row.seats.map(
          (seat) =>
            seat && { id: 'player' in seat ? seat.player : undefined, name: getOccupantName(seat, players) },
        ),
        outcome: row.outcome ? JSON.parse(row.outcome) : undefined,
        aborted: row.aborted === 1 || undefined,
        public: row.public === 1,
        rating: getRatingChange(row),
      }),
    );
    const last = page[page.length - 1];
    return { matches, next: rows.length > limit ? formatCursor(last.sort_date, last.id) : undefined };
  },
);
