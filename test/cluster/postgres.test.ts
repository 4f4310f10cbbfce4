import { execFileSync } from 'node:child_process';
import { connect } from 'gridplay/client';
import { sql } from 'kysely';
import { Migrator } from 'kysely/migration';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openDatabase, prepareDatabase } from '../../dist/adapters/postgres/database.js';
import { joinPostgres, openPostgresStore } from '../../dist/adapters/postgres/store.js';
import { parseConnectionUrl } from '../../dist/adapters/postgres/url.js';
import { MIGRATIONS, migrate } from '../../dist/adapters/sql/migrations/migrate.js';
import { lockScores } from '../../dist/adapters/sql/standings.js';
import { createQueryBuilder, openConnection } from '../../dist/adapters/sqlite/database.js';
import { systemTime } from '../../dist/service/ports/time-source.js';
import { createGuestTable, createSharedTable, playFirstRound } from '../server/support.ts';
import { createTempDirectory, WAIT_OPTIONS } from '../support/cli.ts';
import { race } from '../support/games.ts';
import { findProgram } from '../support/programs.ts';
import { connectClient, startServer } from '../support/server.ts';
import {
  createCertificate,
  findFreePort,
  runSql,
  startPgBouncer,
  startPostgres,
} from '../support/services.ts';
import { hasServices, useServices } from './support.ts';

const services = useServices();
const RELEASED_MIGRATIONS = Object.fromEntries(Object.entries(MIGRATIONS).slice(0, 2));
const LATER_MIGRATIONS = { ...MIGRATIONS, '999-later': { up: async () => {} } };

const pollValue = (read, message) => expect.poll(read, { ...WAIT_OPTIONS, message });
const startNode = (postgres) => startServer({ games: [race], postgres, redis: services.redis.url });
const addOptions = (url, options) => `${url}?options=${encodeURIComponent(options)}`;
const getDatabaseName = (url) => new URL(url).pathname.slice(1);

/** The migrator of version 0.1, and of other Kysely applications. Resolves to its error, if any. */
async function runKyselyMigrator(db, migrations) {
  const provider = { getMigrations: async () => migrations };
  return (await new Migrator({ db, provider }).migrateToLatest()).error;
}

function openPool(url, settings = {}) {
  const db = openDatabase(url, { maxConnections: 1, timeoutMs: 0, applicationName: 'test', ...settings });
  onTestFinished(() => db.destroy());
  return db;
}

async function queryValue(url, text) {
  const db = openPool(url);
  return Object.values(
    (
      await sql
        .raw(text)
        .execute(db)
        .finally(() => db.destroy())
    ).rows[0],
  )[0];
}

async function createSchema(url, name) {
  await runSql(url, `create schema "${name}"`);
  return addOptions(url, `-c search_path="${name}"`);
}

/** Changes a server setting until the end of the test. */
async function setServerSetting(name, value) {
  const { url } = services.postgres;
  const applySetting = async (statement, expected) => {
    await runSql(url, statement);
    await runSql(url, 'select pg_reload_conf()');
    const readSetting = async () => (await runSql(url, `show ${name}`))[0][name];
    await vi.waitUntil(async () => (await readSetting()) === expected, WAIT_OPTIONS);
  };
  const [{ [name]: original }] = await runSql(url, `show ${name}`);
  onTestFinished(() => applySetting(`alter system reset ${name}`, original));
  await applySetting(`alter system set ${name} = '${value}'`, value);
}

/** Plays a move, and resolves to the settings of the transactions that committed it. */
async function getCommitSettings(directUrl, nodeUrl) {
  const node = await startNode(nodeUrl);
  await runSql(
    directUrl,
    `alter table chunks add settings text
      default current_setting('synchronous_commit') || ', ' || current_setting('transaction_isolation')`,
  );
  await (await createGuestTable(node.url, race)).tables[0].play('one');
  return (await runSql(directUrl, 'select distinct settings from chunks')).map(({ settings }) => settings);
}

describe.skipIf(!hasServices)('hosts', () => {
  test('a node skips dead and standby hosts, and follows a failover', async () => {
    const url = await services.postgres.newDatabase();
    await prepareDatabase(url);
    const standby = await startPostgres({ primaryUrl: services.postgres.url });
    onTestFinished(standby.remove);
    const buildUrl = (...ports) =>
      `postgres://gridplay@${ports.map((port) => `127.0.0.1:${port}`).join()}/${getDatabaseName(url)}`;
    const standbyUrl = buildUrl(standby.port);
    const deadPort = await findFreePort();

    await expect(startNode(buildUrl(deadPort, standby.port))).rejects.toMatchObject({
      code: 'cannot-reach-postgres',
      message: expect.stringMatching(
        `${deadPort}: connect ECONNREFUSED.*${standby.port}: the server is read-only`,
      ),
    });
    await expect(openPostgresStore(`${standbyUrl}?target_session_attrs=primary`)).rejects.toThrow(
      'read-only',
    );
    const reportingStore = await openPostgresStore(standbyUrl);
    expect(await reportingStore.getServiceTime().finally(reportingStore.close)).toBe(0);

    const node = await startNode(
      `${buildUrl(deadPort, standby.port, services.postgres.port)}?target_session_attrs=read-write`,
    );
    const { clients, tables } = await createGuestTable(node.url, race);
    await tables[0].play('two');
    // The former primary keeps its connections open, so only error 25006 reveals the failover.
    await setServerSetting('default_transaction_read_only', 'on');
    await expect(tables[1].play('two')).rejects.toMatchObject({ code: 'storage-unavailable' });
    const getReadiness = async () => (await fetch(`${node.url}/readyz`)).status;
    expect(await getReadiness()).toBe(503);
    const [{ lsn }] = await runSql(url, 'select pg_current_wal_flush_lsn() as lsn');
    const hasReplayed = async () =>
      (await runSql(standbyUrl, `select pg_last_wal_replay_lsn() >= '${lsn}' as ok`))[0].ok;
    await pollValue(hasReplayed, 'the standby replays the WAL').toBe(true);
    await runSql(standbyUrl, 'select pg_promote()');

    await pollValue(getReadiness, 'the node recovers').toBe(200);
    await tables[1].play('one');
    expect((await clients[0].record(tables[0].id)).steps.map(({ action }) => action)).toEqual(['two', 'one']);
    await runSql(standbyUrl, `update players set name = 'Promoted'`);
    const profiles = await Promise.all(
      Array.from({ length: 8 }, () => clients[0].profile(clients[1].player.id)),
    );
    for (const profile of profiles) expect(JSON.stringify(profile)).toContain('Promoted');
  });

  test('a Unix socket ignores sslmode', async () => {
    const { directory, port } = services.postgres;
    const url = `postgres://gridplay@/postgres?host=${directory}&port=${port}&sslmode=require`;
    expect(await queryValue(url, 'select inet_server_addr()')).toBeNull();
  });

  test.skipIf(!findProgram('openssl'))('TLS parameters follow libpq', async () => {
    const { port, writeFile, url: adminUrl } = services.postgres;
    const directory = createTempDirectory();
    const [server, client] = ['localhost', 'certified'].map((name) => createCertificate(directory, name));
    const isEncrypted = (query, { user = 'gridplay', host = '127.0.0.1' } = {}) =>
      queryValue(
        `postgres://${user}@${host}:${port}/postgres?${query}`,
        'select ssl from pg_stat_ssl where pid = pg_backend_pid()',
      );
    expect(await isEncrypted('sslmode=prefer')).toBe(false);
    await expect(isEncrypted('sslmode=require')).rejects.toThrow(
      'does not support SSL connections (sslmode=require)',
    );

    await runSql(
      adminUrl,
      `create user tls; create user plain; create user certified; create user scram password 'p@/s'`,
    );
    writeFile('server.crt', server.cert);
    writeFile('server.key', server.key);
    writeFile('clients.crt', client.cert);
    writeFile(
      'pg_hba.conf',
      `hostssl all tls all trust
      hostnossl all plain all trust
      hostssl all certified all cert
      host all scram all scram-sha-256
      host all,replication gridplay all trust
      local all gridplay trust`,
    );
    await setServerSetting('ssl_ca_file', 'clients.crt');
    await setServerSetting('ssl', 'on');

    const trusted = `sslrootcert=${server.certPath}`;
    const scram = { user: 'scram:p%40%2Fs' };
    for (const [expected, query, target] of [
      [true, ''],
      [false, 'sslmode=disable'],
      [false, 'sslmode=allow'],
      [true, 'sslmode=allow', { user: 'tls' }],
      [false, 'sslmode=prefer', { user: 'plain' }],
      [true, 'sslmode=require'],
      [true, `sslmode=verify-ca&${trusted}`],
      [true, `sslmode=verify-full&${trusted}`, { host: 'localhost' }],
      [true, `sslmode=require&sslcert=${client.certPath}&sslkey=${client.keyPath}`, { user: 'certified' }],
      [true, 'sslmode=require&channel_binding=require', scram],
    ])
      expect(await isEncrypted(query, target), query).toBe(expected);
    for (const [cause, query, target] of [
      ['self-signed certificate', `sslmode=require&sslrootcert=${client.certPath}`],
      ['self-signed certificate', 'sslmode=verify-ca'],
      ['self-signed certificate', 'sslrootcert=system'],
      ['self-signed certificate', 'ssl=true'],
      ['does not match certificate', `sslmode=verify-full&${trusted}`],
      ['cannot read sslrootcert', `sslmode=require&sslrootcert=${directory}/missing`],
      ['no encryption', 'sslmode=disable', { user: 'tls' }],
      ['password authentication failed', '', { user: 'scram:wrong' }],
      ['did not use SCRAM-SHA-256-PLUS', 'channel_binding=require'],
      ['did not use SCRAM-SHA-256-PLUS', 'sslmode=disable&channel_binding=require', scram],
    ])
      await expect(isEncrypted(query, target), query).rejects.toThrow(cause);
  });
});

describe('connection URLs', () => {
  test('hosts, ports and credentials are parsed as in libpq, with defaults from the environment', () => {
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv('PGPORT', '7000').stubEnv('PGSSLMODE', 'verify-full');
    expect(
      parseConnectionUrl('postgresql://a%20b:p@s:%@one:1,[::1]:2,%2Ftmp/d%2Fb?sslmode=allow'),
    ).toMatchObject({
      endpoints: [
        { host: 'one', port: 1 },
        { host: '::1', port: 2 },
        { host: '/tmp', port: 5432 },
      ],
      sslMode: 'allow',
      parameters: { user: 'a b', password: 'p@s:%', dbname: 'd/b' },
    });
    expect(
      parseConnectionUrl('postgres:///db?host=one,two&connect_timeout=2&application_name=x'),
    ).toMatchObject({
      endpoints: ['one', 'two'].map((host) => ({ host, port: 7000 })),
      sslMode: 'verify-full',
      connectTimeoutMs: 2000,
    });
  });

  test.for([
    ['host/db?sslmode=required', 'sslmode="required" is not supported'],
    ['host/db?sslmod=require', 'parameter "sslmod" is not supported'],
    ['host/db?target_session_attrs=standby', 'Use one of any, read-write, primary'],
    ['host/db?sslmode=require&sslrootcert=system', 'requires sslmode=verify-full'],
    ['host/db?sslnegotiation=direct', 'requires sslmode=require'],
    ['host/db?connect_timeout=soon', 'connect_timeout must be a number'],
    ['/db?host=a,b,c&port=1,2', '2 ports do not match 3 hosts'],
    ['user:secret?secret@host/db', /^(?!.*secret).*must be percent-encoded/],
  ])('postgres://%s is refused with the cause', ([rest, cause]) => {
    expect(() => parseConnectionUrl(`postgres://${rest}`)).toThrow(cause);
  });
});

describe.skipIf(!hasServices)('session settings', () => {
  test('no source of settings weakens synchronous_commit, and each can select remote_apply', async () => {
    const url = await services.postgres.newDatabase();
    const name = getDatabaseName(url);
    onTestFinished(() => vi.unstubAllEnvs());
    const getSetting = (target) => queryValue(target, 'show synchronous_commit');
    for (const value of ['remote_apply', 'remote_write', 'local', 'off']) {
      const expected = value === 'remote_apply' ? value : 'on';
      expect(await getSetting(addOptions(url, `-c synchronous_commit=${value}`)), 'URL').toBe(expected);
      vi.stubEnv('PGOPTIONS', `-c synchronous_commit=${value}`);
      expect(await getSetting(url), 'PGOPTIONS').toBe(expected);
      vi.unstubAllEnvs();
      for (const scope of [`database ${name}`, `role gridplay in database ${name}`]) {
        await runSql(url, `alter ${scope} set synchronous_commit = ${value}`);
        expect(await getSetting(url), scope).toBe(expected);
        await runSql(url, `alter ${scope} reset all`);
      }
    }
    await runSql(url, `alter database ${name} set synchronous_commit = off`);
    expect(await getCommitSettings(url, addOptions(url, '-c work_mem=8MB'))).toEqual(['on, read committed']);
  });

  test.for(['repeatable read', 'serializable'])(
    'concurrent matches work with a default of %s',
    async (level) => {
      const url = await services.postgres.newDatabase();
      await runSql(
        url,
        `alter database ${getDatabaseName(url)} set default_transaction_isolation = '${level}'`,
      );
      const nodes = await Promise.all([startNode(url), startNode(url)]);
      const clients = await Promise.all(
        Array.from({ length: 16 }, (_, index) => connectClient(nodes[index % 2].url)),
      );
      const tables = await Promise.all(clients.map((client) => client.queue(race)));
      await Promise.all(
        Array.from(
          Map.groupBy(
            tables.toSorted((a, b) => a.seat - b.seat),
            ({ id }) => id,
          ).values(),
          async (pair) => {
            await playFirstRound(pair);
            await pair[1].resign();
          },
        ),
      );
      expect(await runSql(url, 'select sum(matches)::int from skills')).toEqual([{ sum: 16 }]);
    },
  );

  test('a connection is replaced after its session ends, and a full pool serves its waiters in order', async () => {
    const db = openPool(services.postgres.url);
    const getBackendId = async () => (await sql`select pg_backend_pid() as id`.execute(db)).rows[0].id;
    const [before, terminated, after] = await Promise.allSettled([
      getBackendId(),
      sql`select pg_terminate_backend(pg_backend_pid())`.execute(db),
      getBackendId(),
    ]);
    expect([terminated.reason.code, after.status]).toEqual(['57P01', 'fulfilled']);
    expect(after.value).not.toBe(before.value);
    expect(await getBackendId()).toBe(after.value);
  });
});

describe.skipIf(!hasServices || !findProgram('pgbouncer'))('PgBouncer', () => {
  async function startPooler(url, settings) {
    const pooler = await startPgBouncer(url, settings);
    onTestFinished(pooler.remove);
    return pooler.url;
  }

  test('session mode works, with durable commits', async () => {
    const url = await services.postgres.newDatabase();
    await runSql(url, `alter database ${getDatabaseName(url)} set synchronous_commit = off`);
    const poolerUrl = await startPooler(url, { pool_mode: 'session' });
    expect(await getCommitSettings(url, poolerUrl)).toEqual(['on, read committed']);
  });

  test.for([
    ['transaction', 0],
    ['transaction', 1],
    ['statement', 0],
  ])('%s mode with server_round_robin=%i is refused', async ([pool_mode, server_round_robin]) => {
    const url = await startPooler(services.postgres.url, { pool_mode, server_round_robin });
    // Two concurrent queries leave two idle server connections.
    await Promise.all([0, 1].map(() => runSql(url, 'select pg_sleep(0.05)')));
    await expect(startNode(url)).rejects.toThrow('Set pool_mode=session');
    expect(await runSql(url, 'show extra_float_digits')).toEqual([{ extra_float_digits: '1' }]);
  });
});

describe.skipIf(!hasServices)('encodings', () => {
  test('a LATIN1 database is refused, and opens after the conversion that the message gives', async () => {
    const url = await services.postgres.newDatabase('encoding LATIN1 template template0');
    await runKyselyMigrator(openPool(url), RELEASED_MIGRATIONS);
    await runSql(url, `insert into players (id, name, bot, created_at) values ('p', 'Zoë', 0, 0)`);
    const { message } = await startNode(url).catch((error) => error);
    expect(message).toContain('encoding is LATIN1');
    const command = /createdb .*/
      .exec(message)[0]
      .replace('OLD', getDatabaseName(url))
      .replaceAll('NEW', 'converted');
    const env = {
      ...process.env,
      PGHOST: '127.0.0.1',
      PGPORT: `${services.postgres.port}`,
      PGUSER: 'gridplay',
    };
    execFileSync('sh', ['-c', command], { env });
    const node = await startNode(url.replace(/\w+$/, 'converted'));
    expect(JSON.stringify(await (await connectClient(node.url, { name: '象棋' })).profile('p'))).toContain(
      'Zoë',
    );
  });

  test.for(['UTF8', 'SQL_ASCII'])('no name fails a commit in a %s database', async (encoding) => {
    const url = await services.postgres.newDatabase(`encoding ${encoding} template template0`);
    const node = await startNode(url);
    const names = ['象棋 🐘', '\\u0000 "\\', "Zoë'; --", 'x\uffff\u{10ffff}'];
    const [clients, rejections] = await Promise.all([
      Promise.all(names.map((name) => connectClient(node.url, { name }))),
      Promise.all(['a\0b', 'a\ud800'].map((name) => connect(node.url, { name }).catch(({ code }) => code))),
    ]);
    expect(rejections).toEqual(['bad-request', 'bad-request']);
    await createSharedTable(clients, race);
    expect((await runSql(url, 'select name from players')).map(({ name }) => name).sort()).toEqual(
      names.sort(),
    );
  });
});

describe.skipIf(!hasServices)('shared databases', () => {
  const createMigrations = (table) => ({
    '001-first': { up: ({ schema }) => schema.createTable(table).addColumn('id', 'text').execute() },
  });

  test.for([
    ['before', 'public'],
    ['after', 'public'],
    ['before', 'Own-Schema'],
    ['after', 'Own-Schema'],
  ])('another Kysely application migrates %s Gridplay, which uses schema %s', async ([order, schema]) => {
    const url = await services.postgres.newDatabase();
    const gridplayUrl = schema === 'public' ? url : await createSchema(url, schema);
    const migrateOtherApp = () => runKyselyMigrator(openPool(url), createMigrations('orders'));
    if (order === 'before') expect(await migrateOtherApp()).toBeUndefined();
    await prepareDatabase(gridplayUrl);
    expect(await migrateOtherApp()).toBeUndefined();
    await (await createGuestTable((await startNode(gridplayUrl)).url, race)).tables[0].play('one');
    expect(await runSql(url, `select count(*)::int from "${schema}".matches`)).toEqual([{ count: 1 }]);
    expect(await runSql(url, 'select name from kysely_migration')).toEqual([{ name: '001-first' }]);
  });

  test('a table name conflict and a missing or ambiguous schema are refused, and nothing is created', async () => {
    const url = await services.postgres.newDatabase();
    await runSql(url, 'create table players (id text)');
    await expect(startNode(url)).rejects.toThrow(
      '"players" already exists in schema "public". Create a schema',
    );
    await expect(startNode(addOptions(url, '-c search_path=missing'))).rejects.toThrow(
      '(missing) names no schema',
    );
    await prepareDatabase(await createSchema(url, 'own'));
    await expect(startNode(addOptions(url, '-c search_path=public,own'))).rejects.toThrow('only one of them');
    expect(await runSql(url, `select tablename from pg_tables where schemaname = 'public'`)).toEqual([
      { tablename: 'players' },
    ]);
  });

  test('clusters in two schemas share no lock or Redis prefix, and terminate only their own sessions', async () => {
    const url = await services.postgres.newDatabase();
    const urls = [url, await createSchema(url, 'copy')];
    await Promise.all(urls.map((each) => prepareDatabase(each)));
    // As in a restored dump: the same migration timestamps, and a row for a node of the original cluster.
    await runSql(
      url,
      `delete from copy.gridplay_migration; insert into copy.gridplay_migration table public.gridplay_migration;
      insert into copy.nodes values ('paused.1', 0, 0)`,
    );
    const [original, copy] = await Promise.all(
      urls.map(async (each) => {
        const transaction = await openPool(each, { applicationName: 'gridplay-paused' })
          .startTransaction()
          .execute();
        onTestFinished(() =>
          transaction
            .rollback()
            .execute()
            .catch(() => {}),
        );
        await sql`set local lock_timeout = '5s'`.execute(transaction);
        await lockScores(transaction);
        return transaction;
      }),
    );
    expect(await prepareDatabase(urls[0])).not.toBe(await prepareDatabase(urls[1]));
    // The lock of version 0.1 must still conflict.
    expect(await queryValue(url, `select pg_try_advisory_xact_lock(hashtext('gridplay scores'))`)).toBe(
      false,
    );

    const fastTime = {
      ...systemTime,
      elapsed: () => performance.now() * 4,
      after: (ms, run) => systemTime.after(ms / 4, run),
    };
    const { store, membership } = await joinPostgres(urls[1], 'running', fastTime);
    onTestFinished(() => membership.leave().then(store.close));
    await pollValue(() => runSql(url, 'select id from copy.nodes'), 'the expired node is evicted').toEqual([
      { id: 'running.1' },
    ]);
    await expect(sql`select 1`.execute(original)).resolves.toBeDefined();
    await expect(sql`select pg_sleep(5)`.execute(copy)).rejects.toThrow();
  });
});

describe('compatibility with version 0.1', () => {
  test.skipIf(!hasServices)('its database keeps its data, history table and Redis prefix', async () => {
    const url = await services.postgres.newDatabase();
    const db = openPool(url);
    await runKyselyMigrator(db, RELEASED_MIGRATIONS);
    await runSql(url, `insert into players (id, name, bot, created_at) values ('p', 'Ruby', 0, 0)`);
    const prefix = await queryValue(
      url,
      'select substr(md5(current_database() || min(timestamp)), 1, 8) from kysely_migration',
    );
    // Version 0.1 also found its tables behind an empty schema on the search path.
    await runSql(url, 'create schema gridplay');
    expect(await prepareDatabase(url)).toBe(prefix);
    expect(JSON.stringify(await (await connectClient((await startNode(url)).url)).profile('p'))).toContain(
      'Ruby',
    );
    expect(await runSql(url, `select from pg_tables where schemaname = 'gridplay'`)).toEqual([]);

    await migrate(db, LATER_MIGRATIONS, { table: 'kysely_migration', exists: true });
    expect((await runKyselyMigrator(db, RELEASED_MIGRATIONS)).message).toMatch(/^corrupted migrations/);
    await expect(prepareDatabase(url)).rejects.toMatchObject({ code: 'data-too-new' });
  });

  test.skipIf(!hasServices)('it fails on a new database, which stays usable', async () => {
    const url = await services.postgres.newDatabase();
    const clusterId = await prepareDatabase(url);
    expect((await runKyselyMigrator(openPool(url), RELEASED_MIGRATIONS)).message).toContain('already exists');
    expect(await prepareDatabase(url)).toBe(clusterId);
  });

  test.for(['released', 'current'])(
    'it refuses a later migration in a SQLite file of the %s version',
    async (creator) => {
      const db = createQueryBuilder(openConnection(':memory:'));
      onTestFinished(() => db.destroy());
      await (creator === 'released' ? runKyselyMigrator(db, RELEASED_MIGRATIONS) : migrate(db));
      await db.updateTable('uptime').set({ ms: 7 }).execute();
      await migrate(db, LATER_MIGRATIONS);
      expect(await db.selectFrom('uptime').select('ms').execute()).toEqual([{ ms: 7 }]);
      expect((await runKyselyMigrator(db, RELEASED_MIGRATIONS)).message).toMatch(/^corrupted migrations/);
    },
  );
});
