import type { PlayerInfo, Profile } from '../../../protocol/frames.ts';
import { refuseBanned } from '../../../service/errors.ts';
import { getRating } from '../../../service/leaderboards/ratings.ts';
import type { Account, PlayerChanges } from '../../../service/ports/store.ts';
import { defineQuery } from '../define-query.ts';
import { PLAYER_COLUMNS, toPlayerInfo } from '../query-helpers.ts';
import type { Database } from '../schema.ts';
import { lockScores, removeStandings } from '../standings.ts';

export async function listPlayersById(db: Database, ids: readonly string[]): Promise<PlayerInfo[]> {
  if (ids.length === 0) return [];
  const rows = await db
    .selectFrom('players')
    .select(PLAYER_COLUMNS)
    .where('id', 'in', [...new Set(ids)])
    .execute();
  return rows.map(toPlayerInfo);
}

/** The journal only adds tokens, so a token that is found is current. */
export const findPlayerByToken = defineQuery(
  'strong-on-miss',
  async (db: Database, tokenHash: string): Promise<PlayerInfo | undefined> => {
    const row = await db
      .selectFrom('tokens')
      .innerJoin('players', 'players.id', 'tokens.player')
      .leftJoin('bans', 'bans.player', 'tokens.player')
      .select([...PLAYER_COLUMNS, 'reason'])
      .where('hash', '=', tokenHash)
      .executeTakeFirst();
    if (row && row.reason !== null) refuseBanned(row.reason);
    return row && toPlayerInfo(row);
  },
);

export const findAccount = defineQuery(
  'strong',
  async (db: Database, key: { id: string } | { nameKey: string }): Promise<Account | undefined> => {
    const row = await db
      .selectFrom('players')
      .selectAll()
      .where((where) => ('id' in key ? where('id', '=', key.id) : where('name_key', '=', key.nameKey)))
      .executeTakeFirst();
    return row && { player: toPlayerInfo(row), passwordHash: row.password_hash ?? undefined };
  },
);

export const addToken = defineQuery(
  'strong',
  async (db: Database, player: string, hash: string): Promise<void> => {
    await db.insertInto('tokens').values({ hash, player }).execute();
  },
);

export const removeToken = defineQuery('strong', async (db: Database, hash: string): Promise<void> => {
  await db.deleteFrom('tokens').where('hash', '=', hash).execute();
});

export const removeTokens = defineQuery(
  'strong',
  async (db: Database, player: string, except: string = ''): Promise<void> => {
    await db.deleteFrom('tokens').where('player', '=', player).where('hash', '!=', except).execute();
  },
);

export const updatePlayer = defineQuery(
  'strong',
  async (db: Database, id: string, changes: PlayerChanges): Promise<boolean> => {
    const { name, nameKey, passwordHash } = changes;
    const nameOwner = nameKey === undefined ? undefined : await findAccount(db, { nameKey });
    if (nameOwner && nameOwner.player.id !== id) return false;
    await db
      .updateTable('players')
      .set({ name, name_key: nameKey, password_hash: passwordHash })
      .where('id', '=', id)
      .execute();
    return true;
  },
);

export const savePlayer = defineQuery(
  'strong',
  async (db: Database, { id, name, bot }: PlayerInfo, date: number): Promise<void> => {
    await db
      .insertInto('players')
      .values({ id, name, bot: Number(bot), created_at: date })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ name }))
      .execute();
  },
);

/** The player's matches remain for the opponents. They store only the id, never the name. */
export const deletePlayer = defineQuery('strong', async (db: Database, id: string): Promise<void> => {
  await db.transaction().execute(async (transaction) => {
    await lockScores(transaction);
    await transaction.deleteFrom('players').where('id', '=', id).execute();
    await removeStandings(transaction, id);
    await transaction
      .deleteFrom('provisional_gains')
      .where('player', '=', id)
      .where('held', 'is', null)
      .execute();
    for (const table of ['tokens', 'skills', 'seats', 'measures', 'flags', 'bans'] as const) {
      await transaction.deleteFrom(table).where('player', '=', id).execute();
    }
  });
});

export const findProfile = defineQuery(
  'strong',
  async (db: Database, id: string): Promise<Profile | undefined> => {
    const [player] = await listPlayersById(db, [id]);
    if (!player) return undefined;
    const skills = await db
      .selectFrom('skills')
      .selectAll()
      .where('player', '=', id)
      .orderBy('matches', 'desc')
      .execute();
    return {
      player,
      ratings: skills.map(({ game, preset, matches, ...skill }) => ({
        game,
        preset,
        rating: getRating(skill),
        matches,
      })),
      ratingHistories: skills.map(({ game, preset, history }) => ({
        game,
        preset,
        ratings: JSON.parse(history),
      })),
    };
  },
);
