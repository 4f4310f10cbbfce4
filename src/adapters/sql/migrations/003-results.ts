import { type Kysely, sql } from 'kysely';
import type { Migration } from 'kysely/migration';

// biome-ignore lint/suspicious/noExplicitAny: a migration must not depend on the present schema
type AnyDatabase = Kysely<any>;

interface SeatRating {
  readonly before: number;
  readonly after: number;
}

const PAGE_ROW_COUNT = 500;
/** Matches the `open` entry of a table that was shared by link, as release 0.1 wrote it. */
const LINK_TABLE_TEXT = '"listed":false,"rated":true';

export const resultsMigration: Migration = {
  async up(db) {
    const statements = [
      sql`alter table chunks add column checksum text`,
      sql`alter table matches add column game_version integer`,
      sql`alter table matches add column aborted integer not null default 0`,
      sql`alter table seats add column caused_abort integer not null default 0`,
      sql`alter table skills add column history text not null default '[]'`,
      sql`alter table players add column lost_to text default '[]'`,
      sql`create table provisional_gains ("match" text not null, player text not null, opponent text not null,
        held text, constraint provisional_gains_key primary key ("match", player, opponent))`,
      sql`create index gains_by_opponent on provisional_gains (opponent)`,
      sql`create index credited_gains on provisional_gains (player) where held is null`,
      sql`update players set lost_to = null where id in
        (select player from standings where board like '% wins' union select player from skills where matches >= 3)`,
      // A counted match of several seats used to become public, even if it was shared by link only.
      sql`update matches set public = 0 where public = 1 and seats like '%},{%' and exists
        (select 1 from chunks where "match" = matches.id and seq = 0 and entries like ${`%${LINK_TABLE_TEXT}%`})`,
    ];
    for (const statement of statements) await statement.execute(db);
    await upgradeJournal(db);
    await fillGameVersions(db);
    await fillRatingHistories(db);
  },
};

/** Migrates the batches that a crash left in the journal, in the same way as the rows that they will become. */
async function upgradeJournal(db: AnyDatabase): Promise<void> {
  const openEntries = new Map<string, { gameVersion: number; listed: boolean }>();
  for (const row of await db.selectFrom('journal').selectAll().orderBy('id').execute()) {
    const batch = JSON.parse(row.batch);
    for (const { table, seq, entries, summary } of batch.appends) {
      if (seq === 0) openEntries.set(table, entries[0]);
      if (!summary) continue;
      const { gameVersion, listed } = openEntries.get(table) ?? (await readOpenEntry(db, table));
      summary.gameVersion = gameVersion;
      summary.public &&= listed || summary.seats.length === 1;
    }
    await db
      .updateTable('journal')
      .set({ batch: JSON.stringify(batch) })
      .where('id', '=', row.id)
      .execute();
  }
}

async function fillGameVersions(db: AnyDatabase): Promise<void> {
  const unfinished = await db
    .selectFrom('matches')
    .select('id')
    .where('status', 'in', ['waiting', 'playing'])
    .execute();
  for (const { id } of unfinished) {
    const { gameVersion } = await readOpenEntry(db, id);
    await db.updateTable('matches').set({ game_version: gameVersion }).where('id', '=', id).execute();
  }
}

async function readOpenEntry(
  db: AnyDatabase,
  match: string,
): Promise<{ gameVersion: number; listed: boolean }> {
  const query = db.selectFrom('chunks').select('entries').where('match', '=', match).where('seq', '=', 0);
  return JSON.parse((await query.executeTakeFirstOrThrow()).entries)[0];
}

async function fillRatingHistories(db: AnyDatabase): Promise<void> {
  for (let lastPlayer = ''; ;) {
    const page = db.selectFrom('skills').select('player').distinct().where('player', '>', lastPlayer);
    const players = (await page.orderBy('player').limit(PAGE_ROW_COUNT).execute()).map(
      ({ player }) => player,
    );
    if (players.length === 0) return;
    lastPlayer = players.at(-1);
    const rows = await db
      .selectFrom('seats')
      .innerJoin('matches', 'matches.id', 'seats.match')
      .select(['player', 'game', 'preset', 'rating_before as before', 'rating_after as after'])
      .where('player', 'in', players)
      .where('rating_after', 'is not', null)
      .orderBy('seats.created_at')
      .execute();
    for (const ratings of Map.groupBy(
      rows,
      ({ player, game, preset }) => `${player} ${game} ${preset}`,
    ).values()) {
      const [{ player, game, preset }] = ratings;
      await db
        .updateTable('skills')
        .set({ history: JSON.stringify(chainRatings(ratings).slice(-100)) })
        .where((where) => where.and({ player, game, preset }))
        .execute();
    }
  }
}

/** The order of rating was not stored, but each change starts where the one before it ended: an Eulerian path. */
function chainRatings(ratings: readonly SeatRating[]): number[] {
  const byStart = Map.groupBy(ratings.toReversed(), ({ before }) => before);
  const stack = [1500];
  const path: number[] = [];
  while (stack.length > 0) {
    const next = byStart.get(stack.at(-1) as number)?.pop();
    if (next) stack.push(next.after);
    else path.push(stack.pop() as number);
  }
  return path.reverse();
}
