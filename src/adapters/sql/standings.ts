import { sql } from 'kysely';
import type { StandingRevision } from '../../service/leaderboards/score-ledger.ts';
import { isPostgres, runInSlices, toIdSubquery } from './query-helpers.ts';
import type { Database, Schema } from './schema.ts';
import { type Tally, updateTallies } from './tallies.ts';

type Standing = Schema['standings'];
type RemovedStanding = Omit<Standing, 'player'>;

/** Applies revisions in order, with one read and one write for all of them. */
export async function reviseStandings(db: Database, revisions: readonly StandingRevision[]): Promise<void> {
  if (revisions.length === 0) return;
  const players = revisions.map(({ player }) => player);
  const boards = revisions.map(({ board }) => board);
  const saved = await db
    .selectFrom('standings')
    .selectAll()
    .where('player', 'in', toIdSubquery(db, players))
    .where('board', 'in', toIdSubquery(db, boards))
    .execute();
  const savedByKey = new Map(saved.map((row) => [getStandingKey(row), row]));
  const changed = new Map<string, Standing>();
  const tallies: Tally[] = [];
  for (const { revise, ...row } of revisions) {
    const key = getStandingKey(row);
    const old = changed.get(key) ?? savedByKey.get(key);
    const value = revise(old?.value);
    if (value === undefined || !Number.isFinite(value)) continue;
    changed.set(key, { ...row, value });
    if (old) tallies.push({ board: row.board, value: old.value, players: -1 });
    tallies.push({ board: row.board, value, players: 1 });
  }
  await runInSlices([...changed.values()], (rows) =>
    db
      .insertInto('standings')
      .values(rows)
      .onConflict((conflict) =>
        conflict
          .columns(['player', 'board'])
          .doUpdateSet({ value: sql`excluded.value`, match: sql`excluded."match"` }),
      )
      .execute(),
  );
  await updateTallies(db, tallies);
}

export async function removeStandings(db: Database, player: string): Promise<RemovedStanding[]> {
  const removed = await db
    .deleteFrom('standings')
    .where('player', '=', player)
    .returning(['board', 'value', 'match'])
    .execute();
  await updateTallies(
    db,
    removed.map(({ board, value }) => ({ board, value, players: -1 })),
  );
  return removed;
}

export function restoreStandings(
  db: Database,
  player: string,
  standings: readonly RemovedStanding[],
): Promise<void> {
  return reviseStandings(
    db,
    standings.map(({ board, value, match }) => ({ board, player, match, revise: () => value })),
  );
}

function getStandingKey({ player, board }: Pick<Standing, 'player' | 'board'>): string {
  return `${player} ${board}`;
}

/**
 * Serializes the transactions that read, modify and write scores. Call it before locking a score or player row.
 * SQLite has a single writer and needs no lock.
 *
 * The exclusive lock is keyed by the OID of `standings`, so each schema has its own. The shared lock blocks only
 * nodes of version 0.1, which take that key exclusively and may still be running during a rolling upgrade.
 */
export async function lockScores(transaction: Database): Promise<void> {
  if (!isPostgres(transaction)) return;
  await sql`select pg_advisory_xact_lock_shared(hashtext('gridplay scores')),
    pg_advisory_xact_lock(hashtext('gridplay scores'), 'standings'::regclass::oid::int)`.execute(transaction);
}
