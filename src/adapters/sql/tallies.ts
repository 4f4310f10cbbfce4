import { sql } from 'kysely';
import { isScoreBoard } from '../../service/leaderboards/board-keys.ts';
import { runInSlices } from './query-helpers.ts';
import type { Database, Schema } from './schema.ts';

// A rank is a sum of the player counts of all higher values. Ratings and wins have few distinct values. Scores may all
// differ, so they are also tallied in bands, each about 1/1000 as wide as its lower bound.

const BAND_BITS = 10;

export type Tally = Schema['tallies'];

/** Adds each change to the player count of its value. */
export async function updateTallies(db: Database, changes: readonly Tally[]): Promise<void> {
  const sums = new Map<string, Tally>();
  const addCount = (board: string, value: number, players: number): void => {
    const key = `${value} ${board}`;
    sums.set(key, { board, value, players: players + (sums.get(key)?.players ?? 0) });
  };
  for (const { board, value, players } of changes) {
    addCount(board, value, players);
    if (isScoreBoard(board)) addCount(getBandBoardKey(board), getBand(value).from, players);
  }
  await runInSlices([...sums.values()], (rows) =>
    db
      .insertInto('tallies')
      .values(rows)
      .onConflict((conflict) =>
        conflict
          .columns(['board', 'value'])
          .doUpdateSet({ players: sql`tallies.players + excluded.players` }),
      )
      .execute(),
  );
}

export async function countPlayersAbove(db: Database, board: string, value: number): Promise<number> {
  if (!isScoreBoard(board)) return countPlayersBetween(db, board, value, Number.MAX_VALUE);
  const { from, to } = getBand(value);
  return (
    (await countPlayersBetween(db, board, value, to)) +
    (await countPlayersBetween(db, getBandBoardKey(board), from, Number.MAX_VALUE))
  );
}

export function getBandBoardKey(board: string): string {
  return `${board} bands`;
}

/** The half-open interval `[from, to)` that contains `value`. */
export function getBand(value: number): { from: number; to: number } {
  if (value < 0) return { from: -Number.MAX_VALUE, to: 0 };
  if (value < 2 ** -BAND_BITS) return { from: 0, to: 2 ** -BAND_BITS };
  // log2 rounds up just below a power of two.
  const estimate = Math.floor(Math.log2(value));
  const power = 2 ** estimate > value ? estimate - 1 : estimate;
  const width = 2 ** (power - BAND_BITS);
  const from = Math.floor(value / width) * width;
  return { from, to: from + width };
}

async function countPlayersBetween(
  db: Database,
  board: string,
  above: number,
  below: number,
): Promise<number> {
  const row = await db
    .selectFrom('tallies')
    .select(({ fn }) => fn.sum<number | null>('players').as('players'))
    .where('board', '=', board)
    .where('value', '>', above)
    .where('value', '<', below)
    .executeTakeFirst();
  return Number(row?.players ?? 0);
}
