import { type ColumnDefinitionBuilder, type CreateTableBuilder, sql } from 'kysely';
import type { Migration } from 'kysely/migration';

type Columns = Record<string, 'text' | 'integer' | 'bigint' | 'double precision'>;

export const streamMigration: Migration = {
  async up({ schema }) {
    const defineTable = (
      name: string,
      key: Columns,
      requiredColumns: Columns,
      nullable: Columns = {},
    ): CreateTableBuilder<string, string> => {
      let builder: CreateTableBuilder<string, string> = schema.createTable(name);
      for (const [column, type] of Object.entries({ ...key, ...requiredColumns, ...nullable })) {
        const applyConstraint = (definition: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
          column in nullable ? definition : definition.notNull();
        builder = builder.addColumn(column, type, applyConstraint);
      }
      return builder.addPrimaryKeyConstraint(`${name}_key`, Object.keys(key));
    };
    const subject = { player: 'text', game: 'text', detector: 'text' } as const;
    const statements = [
      defineTable('outbox', { id: 'text' }, { spans: 'text' }),
      defineTable('feed', { page: 'bigint' }, { news: 'text', play: 'text' }),
      defineTable(
        'consumers',
        { name: 'text' },
        { page: 'bigint', held_until: 'bigint' },
        { holder: 'text', failure: 'text' },
      ),
      defineTable('marks', { match: 'text', consumer: 'text' }, { seq: 'integer' }),
      defineTable(
        'stats',
        { game: 'text', grain: 'text', bucket: 'bigint', preset: 'text', metric: 'text' },
        { value: 'double precision' },
      ),
      defineTable('measures', { ...subject, ended_at: 'bigint', match: 'text' }, { measure: 'text' }),
      defineTable(
        'flags',
        { id: 'text' },
        { ...subject, status: 'text', finding: 'text', raised_at: 'bigint' },
        { closed_at: 'bigint' },
      ),
      schema.createIndex('flags_by_subject').on('flags').columns(Object.keys(subject)),
      schema
        .createIndex('open_flags')
        .on('flags')
        .columns(Object.keys(subject))
        .unique()
        .where(sql.ref('status'), '=', 'open'),
      defineTable('bans', { player: 'text' }, { reason: 'text', banned_at: 'bigint', standings: 'text' }),
      schema.createIndex('bans_by_date').on('bans').column('banned_at'),
    ];
    for (const statement of statements) await statement.execute();
  },
};
