import { sql } from 'kysely';
import { loadRateFunction } from '../../service/leaderboards/ratings.ts';
import {
  type LedgerState,
  type MatchResult,
  type ProvisionalGain,
  ScoreLedger,
  updateNewcomers,
} from '../../service/leaderboards/score-ledger.ts';
import { insertRows, runInSlices, toIdSubquery, toTupleTable } from './query-helpers.ts';
import type { Database } from './schema.ts';
import { reviseStandings } from './standings.ts';

/** Applies the results, in order, to ratings and leaderboards. */
export async function scoreMatches(db: Database, results: readonly MatchResult[]): Promise<void> {
  if (results.length === 0) return;
  const state = await loadLedgerState(db, results);
  const oldNewcomers = new Map(state.newcomers);
  const ledger = new ScoreLedger(state, await loadRateFunction());
  for (const result of results) ledger.apply(result);
  await saveNewcomers(db, oldNewcomers, ledger.newcomers);
  await saveGains(db, ledger);
  await saveRatings(db, ledger);
  await reviseStandings(db, ledger.revisions);
}

async function loadLedgerState(db: Database, results: readonly MatchResult[]): Promise<LedgerState> {
  const ids = results.flatMap(({ players }) => players.filter((player) => player !== null));
  const rankedPlayers = new Set<string>();
  const newcomers = new Map<string, readonly string[]>();
  for (const { id, lost_to: lostTo, isRanked } of await loadPlayers(db, ids)) {
    if (isRanked) rankedPlayers.add(id);
    if (lostTo !== null) newcomers.set(id, JSON.parse(lostTo));
  }
  const provisionalGains = newcomers.size > 0 ? await loadGains(db, ids, new Map(newcomers), results) : [];
  const holders = provisionalGains.filter(({ held }) => held).map(({ player }) => player);
  for (const { id, isRanked } of await loadPlayers(db, holders)) if (isRanked) rankedPlayers.add(id);
  const rows = await db
    .selectFrom('skills')
    .selectAll()
    .where('player', 'in', toIdSubquery(db, [...ids, ...holders]))
    .execute();
  const skills = rows.map((row) => ({ ...row, history: JSON.parse(row.history) }));
  return { rankedPlayers, newcomers, provisionalGains, skills };
}

async function loadPlayers(
  db: Database,
  ids: readonly string[],
): Promise<{ id: string; lost_to: string | null; isRanked: boolean }[]> {
  if (ids.length === 0) return [];
  const rows = await db
    .selectFrom('players')
    .leftJoin('bans', 'bans.player', 'players.id')
    .select(['id', 'lost_to', 'bans.player as banned'])
    .where('id', 'in', toIdSubquery(db, ids))
    .execute();
  return rows.map(({ banned, ...row }) => ({ ...row, isRanked: banned === null }));
}

/** Loads the credited gains of these players, and every gain over a player whom the results establish. */
async function loadGains(
  db: Database,
  ids: readonly string[],
  newcomers: LedgerState['newcomers'],
  results: readonly MatchResult[],
): Promise<ProvisionalGain[]> {
  const established = results.flatMap((result) => updateNewcomers(newcomers, result));
  const gains = db.selectFrom('provisional_gains').selectAll();
  const rows = await gains
    .where('opponent', 'in', toIdSubquery(db, established))
    .union(gains.where('player', 'in', toIdSubquery(db, ids)).where('held', 'is', null))
    .orderBy('match')
    .execute();
  return rows.map(({ held, ...gain }) => ({ ...gain, held: held === null ? undefined : JSON.parse(held) }));
}

async function saveNewcomers(
  db: Database,
  before: LedgerState['newcomers'],
  after: LedgerState['newcomers'],
): Promise<void> {
  const changes = [...before]
    .filter(([id, lostTo]) => after.get(id) !== lostTo)
    .map(([id]) => [id, after.has(id) ? JSON.stringify(after.get(id)) : null]);
  if (changes.length === 0) return;
  await sql`with changes as materialized (select value->>0 as player, value->>1 as opponents from ${toTupleTable(db, changes)})
    update players set lost_to = opponents from changes where id = player`.execute(db);
}

async function saveGains(db: Database, { addedGains, confirmedGains }: ScoreLedger): Promise<void> {
  if (confirmedGains.length > 0) {
    const keys = confirmedGains.map(({ match, player }) => [match, player]);
    await sql`delete from provisional_gains
      where ("match", player) in (select value->>0, value->>1 from ${toTupleTable(db, keys)})`.execute(db);
  }
  const rows = addedGains.map(({ held, ...gain }) => ({ ...gain, held: held ? JSON.stringify(held) : null }));
  if (rows.length > 0) await insertRows(db, 'provisional_gains', rows).execute();
}

async function saveRatings(db: Database, { changedSkills, seatRatings }: ScoreLedger): Promise<void> {
  if (seatRatings.size === 0) return;
  const skills = Array.from(changedSkills.values(), (skill) => ({
    ...skill,
    history: JSON.stringify(skill.history),
  }));
  await runInSlices(skills, (rows) =>
    db
      .insertInto('skills')
      .values(rows)
      .onConflict((conflict) =>
        conflict.columns(['player', 'game', 'preset']).doUpdateSet({
          mu: sql`excluded.mu`,
          sigma: sql`excluded.sigma`,
          matches: sql`excluded.matches`,
          history: sql`excluded.history`,
        }),
      )
      .execute(),
  );
  const ratings = Array.from(seatRatings.values(), ({ match, player, before, after, held }) => [
    match,
    player,
    before,
    held ? null : after,
  ]);
  await sql`with changes as materialized (select value->>0 as id, value->>1 as player_id,
      cast(value->>2 as integer) as old_rating, cast(value->>3 as integer) as new_rating from ${toTupleTable(db, ratings)})
    update seats set rating_before = old_rating, rating_after = new_rating
    from changes where seats."match" = changes.id and seats.player = changes.player_id`.execute(db);
}
