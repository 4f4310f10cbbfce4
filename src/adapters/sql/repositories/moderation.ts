import { createRandomId } from '../../../service/ids.ts';
import type {
  Ban,
  DetectionSubject,
  Flag,
  FlagStatus,
  MatchMeasure,
  MeasureHistory,
  ModerationStore,
  NewFlag,
} from '../../../service/ports/stream-store.ts';
import { defineQuery } from '../define-query.ts';
import { insertRows, toIdSubquery } from '../query-helpers.ts';
import type { Database } from '../schema.ts';
import { lockScores, removeStandings, restoreStandings } from '../standings.ts';

const MAX_MATCHES_PER_FLAG = 50;

export const addMeasures = defineQuery(
  'eventual',
  async (db: Database, measures: readonly MatchMeasure[], windowSize: number): Promise<MeasureHistory[]> => {
    const ids = measures.map(({ player }) => player);
    const players = await db
      .selectFrom('players')
      .select('id')
      .where('id', 'in', toIdSubquery(db, ids))
      .execute();
    const existingIds = new Set(players.map(({ id }) => id));
    const validMeasures = measures.filter(({ player }) => existingIds.has(player));
    if (validMeasures.length === 0) return [];
    const rows = validMeasures.map(({ date, measure, shouldJudge: _, ...row }) => ({
      ...row,
      ended_at: date,
      measure: JSON.stringify(measure),
    }));
    await insertRows(db, 'measures', rows)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    const subjects = new Map<string, DetectionSubject>();
    for (const { player, game, detector } of validMeasures.filter(({ shouldJudge }) => shouldJudge))
      subjects.set(`${player} ${game} ${detector}`, { player, game, detector });
    const histories: MeasureHistory[] = [];
    for (const subject of subjects.values()) {
      const lastClosedAt = db
        .selectFrom('flags')
        .select(({ fn, lit }) => fn.coalesce(fn.max('closed_at'), lit(0)).as('at'))
        .where((where) => where.and(subject));
      const latest = await db
        .selectFrom('measures')
        .select(['match', 'measure'])
        .where((where) => where.and(subject))
        .where('ended_at', '>', lastClosedAt)
        .orderBy('ended_at', 'desc')
        .orderBy('match', 'desc')
        .limit(windowSize)
        .execute();
      if (latest.length === 0) continue;
      latest.reverse();
      const matches = latest.map(({ match }) => match);
      histories.push({ ...subject, matches, measures: latest.map(({ measure }) => JSON.parse(measure)) });
    }
    return histories;
  },
);

export const raiseFlags = defineQuery(
  'eventual',
  async (db: Database, flags: readonly NewFlag[]): Promise<void> => {
    for (const { player, game, detector, date, ...finding } of flags) {
      const subject = { player: player ?? '', game, detector };
      const existingFlags = await db
        .selectFrom('flags')
        .selectAll()
        .where((where) => where.and(subject))
        .execute();
      // The operator has reviewed everything up to `closed_at`, so a redelivered match must not reopen the flag.
      if (existingFlags.some(({ closed_at }) => closed_at !== null && closed_at >= date)) continue;
      const open = existingFlags.find(({ status }) => status === 'open');
      const earlierMatches: string[] = open ? JSON.parse(open.finding).matches : [];
      const matches = [...new Set([...earlierMatches, ...finding.matches])].slice(-MAX_MATCHES_PER_FLAG);
      const changes = { finding: JSON.stringify({ ...finding, matches }), raised_at: date };
      if (open)
        await db
          .updateTable('flags')
          .set(changes)
          .where('id', '=', open.id)
          .where('status', '=', 'open')
          .execute();
      else {
        const row = { id: createRandomId(5), ...subject, status: 'open', ...changes };
        await db
          .insertInto('flags')
          .values(row)
          .onConflict((conflict) => conflict.doNothing())
          .execute();
      }
    }
  },
);

export const listFlags = defineQuery(
  'strong',
  async (
    db: Database,
    { limit, ...filter }: Parameters<ModerationStore['listFlags']>[0],
  ): Promise<Flag[]> => {
    const rows = await db
      .selectFrom('flags')
      .leftJoin('players', 'players.id', 'flags.player')
      .selectAll('flags')
      .select('name')
      .where((where) => where.and({ 'flags.id': filter.id, player: filter.player, status: filter.status }))
      .orderBy('raised_at', 'desc')
      .orderBy('flags.id')
      .limit(limit)
      .execute();
    return rows.map(({ id, player, name, game, detector, status, raised_at, finding }) => ({
      id,
      player: player || null,
      name,
      game,
      detector,
      status: status as FlagStatus,
      date: raised_at,
      ...JSON.parse(finding),
    }));
  },
);

export const clearFlag = defineQuery(
  'strong',
  async (db: Database, id: string, date: number): Promise<void> => {
    await db
      .updateTable('flags')
      .set({ status: 'cleared', closed_at: date })
      .where('id', '=', id)
      .where('status', '=', 'open')
      .execute();
  },
);

/** The removed standings are stored in the ban's row, so that `unbanPlayer` can restore them. */
export const banPlayer = defineQuery(
  'strong',
  async (db: Database, player: string, reason: string, date: number): Promise<void> => {
    await db.transaction().execute(async (transaction) => {
      await lockScores(transaction);
      const added = await transaction
        .insertInto('bans')
        .values({ player, reason, banned_at: date, standings: '[]' })
        .onConflict((conflict) => conflict.doNothing())
        .returning('player')
        .executeTakeFirst();
      const standings = added && JSON.stringify(await removeStandings(transaction, player));
      await transaction.updateTable('bans').set({ reason, standings }).where('player', '=', player).execute();
      await transaction
        .updateTable('flags')
        .set({ status: 'banned', closed_at: date })
        .where('player', '=', player)
        .where('status', '=', 'open')
        .execute();
    });
  },
);

export const unbanPlayer = defineQuery('strong', (db: Database, player: string): Promise<boolean> => {
  return db.transaction().execute(async (transaction) => {
    await lockScores(transaction);
    const deletedBan = await transaction
      .deleteFrom('bans')
      .where('player', '=', player)
      .returning('standings')
      .executeTakeFirst();
    if (!deletedBan) return false;
    await restoreStandings(transaction, player, JSON.parse(deletedBan.standings));
    await transaction
      .updateTable('flags')
      .set({ status: 'cleared' })
      .where('player', '=', player)
      .where('status', '=', 'banned')
      .execute();
    return true;
  });
});

export const listBans = defineQuery(
  'eventual',
  (db: Database, { player, since = 0 }: Parameters<ModerationStore['listBans']>[0]): Promise<Ban[]> => {
    return db
      .selectFrom('bans')
      .innerJoin('players', 'players.id', 'bans.player')
      .select(['player', 'name', 'reason', 'banned_at as date'])
      .where((where) => where.and({ player }))
      .where('banned_at', '>=', since)
      .orderBy('banned_at', 'desc')
      .execute();
  },
);
