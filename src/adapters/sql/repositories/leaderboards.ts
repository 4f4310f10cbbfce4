import { sql } from 'kysely';
import type { Standing } from '../../../protocol/frames.ts';
import type { StandingsQuery } from '../../../service/ports/store.ts';
import { defineQuery } from '../define-query.ts';
import { buildCursorCondition, formatCursor, PLAYER_COLUMNS, toPlayerInfo } from '../query-helpers.ts';
import type { Database } from '../schema.ts';
import { countPlayersAbove } from '../tallies.ts';

export const listStandings = defineQuery(
  'strong',
  async (
    db: Database,
    board: string,
    { after: cursor, around, limit }: StandingsQuery,
  ): Promise<{ entries: Standing[]; next?: string }> => {
    const after =
      cursor ?? (around === undefined ? undefined : await findCursorAround(db, board, around, limit));
    const rows = await db
      .selectFrom('standings')
      .innerJoin('players', 'players.id', 'standings.player')
      .leftJoin('matches', 'matches.id', 'standings.match')
      .select([...PLAYER_COLUMNS, 'value', 'match', 'public'])
      .where('board', '=', board)
      .$if(after !== undefined, (query) => query.where(buildCursorCondition('value', 'player', after ?? '')))
      .orderBy('value', 'desc')
      .orderBy('player', 'desc')
      .limit(limit + 1)
      .execute();
    const page = rows.slice(0, limit);
    const last = page.at(-1);
    if (!last) return { entries: [] };
    const countAbovePage = await countPlayersAbove(db, board, page[0].value);
    const tallies = await db
      .selectFrom('tallies')
      .select(['value', 'players'])
      .where('board', '=', board)
      .where('value', '<=', page[0].value)
      .where('value', '>', last.value)
      .execute();
    const entries = page.map(({ value, match, public: isPublic, ...player }) => {
      const countAboveInPage = tallies.reduce(
        (sum, tally) => sum + (tally.value > value ? tally.players : 0),
        0,
      );
      return {
        rank: 1 + countAbovePage + countAboveInPage,
        player: toPlayerInfo(player),
        value,
        match: isPublic ? match : undefined,
      };
    });
    return { entries, next: rows.length > limit ? formatCursor(last.value, last.id) : undefined };
  },
);

/** Returns the cursor of the page that has `player` in its middle, or undefined for the first page. */
async function findCursorAround(
  db: Database,
  board: string,
  player: string,
  limit: number,
): Promise<string | undefined> {
  const boardQuery = db.selectFrom('standings').select(['value', 'player']).where('board', '=', board);
  const own = await boardQuery.where('player', '=', player).executeTakeFirst();
  if (!own) return undefined;
  const above = await boardQuery
    .where(sql<boolean>`(value, player) > (${own.value}, ${player})`)
    .orderBy('value')
    .orderBy('player')
    .limit(1)
    .offset((limit - 1) >> 1)
    .executeTakeFirst();
  return above && formatCursor(above.value, above.player);
}

export const findStanding = defineQuery(
  'strong',
  async (
    db: Database,
    board: string,
    player: string,
    isOwn: boolean = false,
  ): Promise<Standing | undefined> => {
    const row = await db
      .selectFrom('standings')
      .innerJoin('players', 'players.id', 'standings.player')
      .leftJoin('matches', 'matches.id', 'standings.match')
      .select([...PLAYER_COLUMNS, 'value', 'match', 'public'])
      .where('player', '=', player)
      .where('board', '=', board)
      .executeTakeFirst();
    if (!row) return undefined;
    const { value } = row;
    const match = isOwn || row.public ? row.match : undefined;
    return { rank: 1 + (await countPlayersAbove(db, board, value)), player: toPlayerInfo(row), value, match };
  },
);
