import { type ColumnDefinitionBuilder, sql } from 'kysely';
import type { Migration } from 'kysely/migration';

const setNotNull = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const setPrimaryKey = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
  column.primaryKey().notNull();

export const firstMigration: Migration = {
  async up(db) {
    const { schema } = db;
    const statements = [
      schema
        .createTable('uptime')
        .addColumn('ms', 'bigint', setNotNull)
        .addColumn('read_at', 'bigint', setNotNull),
      schema
        .createTable('nodes')
        .addColumn('id', 'text', setPrimaryKey)
        .addColumn('slot', 'integer', (column) => setNotNull(column).unique())
        .addColumn('expires_at', 'bigint', setNotNull),
      schema
        .createTable('journal')
        .addColumn('id', 'integer', setPrimaryKey)
        .addColumn('batch', 'text', setNotNull),
      schema
        .createTable('players')
        .addColumn('id', 'text', setPrimaryKey)
        .addColumn('name', 'text', setNotNull)
        .addColumn('name_key', 'text')
        .addColumn('password_hash', 'text')
        .addColumn('bot', 'integer', setNotNull)
        .addColumn('created_at', 'bigint', setNotNull),
      schema
        .createIndex('players_by_name')
        .on('players')
        .column('name_key')
        .unique()
        .where('name_key', 'is not', null),
      schema
        .createTable('tokens')
        .addColumn('hash', 'text', setPrimaryKey)
        .addColumn('player', 'text', setNotNull),
      schema.createIndex('tokens_by_player').on('tokens').column('player'),
      schema
        .createTable('matches')
        .addColumn('id', 'text', setPrimaryKey)
        .addColumn('game', 'text', setNotNull)
        .addColumn('preset', 'text')
        .addColumn('status', 'text', setNotNull)
        .addColumn('public', 'integer', setNotNull)
        .addColumn('seats', 'text', setNotNull)
        .addColumn('outcome', 'text')
        .addColumn('wake_at', 'bigint')
        .addColumn('owner', 'text')
        .addColumn('created_at', 'bigint', setNotNull),
      schema.createIndex('matches_by_wake').on('matches').column('wake_at').where('wake_at', 'is not', null),
      schema
        .createTable('chunks')
        .addColumn('match', 'text', setNotNull)
        .addColumn('seq', 'integer', setNotNull)
        .addColumn('entries', 'text', setNotNull)
        .addColumn('saved_at', 'bigint', setNotNull)
        .addPrimaryKeyConstraint('chunks_key', ['match', 'seq']),
      schema
        .createTable('seats')
        .addColumn('match', 'text', setNotNull)
        .addColumn('player', 'text', setNotNull)
        .addColumn('seat', 'integer', setNotNull)
        .addColumn('ticket', 'text')
        .addColumn('open', 'integer', setNotNull)
        .addColumn('created_at', 'bigint', setNotNull)
        .addColumn('rating_before', 'integer')
        .addColumn('rating_after', 'integer')
        .addPrimaryKeyConstraint('seats_key', ['match', 'player']),
      schema.createIndex('seats_by_player').on('seats').columns(['player', 'created_at', 'match']),
      schema.createIndex('open_seats').on('seats').column('player').where(sql.ref('open'), '=', 1),
      schema
        .createTable('skills')
        .addColumn('player', 'text', setNotNull)
        .addColumn('game', 'text', setNotNull)
        .addColumn('preset', 'text', setNotNull)
        .addColumn('mu', 'double precision', setNotNull)
        .addColumn('sigma', 'double precision', setNotNull)
        .addColumn('matches', 'integer', setNotNull)
        .addPrimaryKeyConstraint('skills_key', ['player', 'game', 'preset']),
      schema
        .createTable('standings')
        .addColumn('board', 'text', setNotNull)
        .addColumn('player', 'text', setNotNull)
        .addColumn('value', 'double precision', setNotNull)
        .addColumn('match', 'text', setNotNull)
        .addPrimaryKeyConstraint('standings_key', ['player', 'board']),
      schema.createIndex('standings_in_order').on('standings').columns(['board', 'value', 'player']),
      schema
        .createTable('tallies')
        .addColumn('board', 'text', setNotNull)
        .addColumn('value', 'double precision', setNotNull)
        .addColumn('players', 'integer', setNotNull)
        .addPrimaryKeyConstraint('tallies_key', ['board', 'value']),
    ];
    for (const statement of statements) await statement.execute();
    await db.insertInto('uptime').values({ ms: 0, read_at: 0 }).execute();
  },
};
