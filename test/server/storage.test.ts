import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Match } from 'gridplay';
import { ladders } from 'gridplay/ladders';
import { expect, test } from 'vitest';
import { MIGRATIONS, migrate } from '../../dist/adapters/sql/migrations/migrate.js';
import { createQueryBuilder, openConnection } from '../../dist/adapters/sqlite/database.js';
import { createTempDirectory, runCli } from '../support/cli.ts';
import { drift, race } from '../support/games.ts';
import { findProgram } from '../support/programs.ts';
import { connectClient, startServer, startServerProcess, waitUntil } from '../support/server.ts';
import { createGuestTable, playFirstRound, startServerWithTable } from './support.ts';

const prlimit = findProgram('prlimit');

test.skipIf(!prlimit)(
  'a disk that takes no more refuses the move, keeps the match whole, and recovers',
  async () => {
    const server = await startServerProcess();
    const limitFiles = (bytes) => execFileSync(prlimit, [`--pid=${server.child.pid}`, `--fsize=${bytes}:`]);
    const { tables } = await createGuestTable(server.url, ladders);
    await tables[0].play('roll');
    limitFiles(1);
    for (let attempt = 0; attempt < 2; attempt++) {
      await expect(tables[1].play('roll')).rejects.toMatchObject({ code: 'storage-unavailable' });
    }
    expect([tables[0].step, tables[1].step, (await fetch(`${server.url}/readyz`)).status]).toEqual([
      1, 1, 503,
    ]);
    limitFiles('unlimited');
    await expect
      .poll(async () => (await fetch(`${server.url}/readyz`)).status, { timeout: 20_000 })
      .toBe(200);
    await tables[1].play('roll');
    await server.stop();
    await server.restart();
    expect(Match.fromRecord(ladders, await tables[1].record()).view()).toEqual(tables[1].view);
    expect(tables[1].step).toBe(2);
  },
);

test('a second server on the same data directory is refused', async () => {
  const { data } = await startServer({ games: [race] });
  const { code, stderr } = await runCli(['serve', '--port', '0', '--data', data]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('Another Gridplay server is using')]);
  await expect(startServer({ games: [race], data })).rejects.toMatchObject({ code: 'data-in-use' });
});

test('SIGTERM drains and exits cleanly, and a move sent meanwhile is played once after the restart', async () => {
  const server = await startServerProcess();
  const { tables } = await createGuestTable(server.url, ladders);
  await tables[0].play('roll');
  const played = tables[1].play('roll');
  expect(await server.stop('SIGTERM')).toBe(0);
  await server.restart();
  await played;
  await waitUntil(tables[0], ({ step }) => step === 2);
  expect((await tables[0].record()).steps).toHaveLength(2);
  expect(
    server.log
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).msg),
  ).toContain('Stopped.');
});

test('a backup taken while serving restores matches, tokens and ratings', async () => {
  const { url, data, clients, tables } = await startServerWithTable(race);
  await playFirstRound(tables);
  await tables[1].resign();
  const running = (await createGuestTable(url, race)).tables[0];
  await running.play('two');
  const copy = join(createTempDirectory(), 'backup');
  expect((await runCli(['admin', 'backup', copy, '--data', data])).code).toBe(0);
  expect((await runCli(['admin', 'backup', copy, '--data', data])).stderr).toContain('already holds');

  const restored = await connectClient((await startServer({ games: [race], data: copy })).url, {
    token: clients[0].token,
  });
  expect(await restored.profile()).toEqual(await clients[0].profile());
  expect((await restored.watch(running.id)).view).toEqual(running.view);
});

test('a match of an unknown game version is explained and kept', async () => {
  const { data, close, clients, tables } = await startServerWithTable(race);
  const [{ id }] = tables;
  await tables[0].play('two');
  await close();
  const newer = await startServer({ games: [{ ...race, version: 2 }], data });
  const client = await connectClient(newer.url, { token: clients[1].token });
  await expect(client.join(id)).rejects.toMatchObject({
    code: 'unknown-game-version',
    message: /version 1.*version 2/,
  });
  expect(Match.fromRecord(race, await client.record(id)).step).toBe(1);
  await newer.close();
  const older = await startServer({ games: [race], data });
  await (await (await connectClient(older.url, { token: clients[1].token })).join(id)).play('one');
});

test('a migration runs once and keeps the data, and a release that lacks it refuses the directory', async () => {
  const { data, close, clients } = await startServerWithTable(race);
  await close();
  const db = createQueryBuilder(openConnection(join(data, 'gridplay.db')));
  const up = ({ schema }) => schema.alterTable('players').addColumn('colour', 'text').execute();
  for (let run = 0; run < 2; run++) await migrate(db, { ...MIGRATIONS, '999-colours': { up } });
  const row = await db
    .selectFrom('players')
    .selectAll()
    .where('id', '=', clients[0].player.id)
    .executeTakeFirst();
  await db.destroy();
  expect(row).toMatchObject({ name: 'Red', colour: null });
  await expect(startServer({ games: [race], data })).rejects.toMatchObject({ code: 'data-too-new' });
});

test('ticks wait for a slow disk, rather than run uncommitted', async () => {
  const { data, tables } = await startServerWithTable(drift, {}, { limits: { countdownMs: 0 } });
  await waitUntil(tables[0], ({ step }) => step > 0);
  const lockHolder = openConnection(join(data, 'gridplay.db'));
  lockHolder.exec('BEGIN IMMEDIATE');
  const { step } = tables[0];
  await sleep(3000);
  const resigned = tables[0].resign();
  lockHolder.exec('ROLLBACK');
  lockHolder.close();
  await resigned;
  expect(tables[0].step - step).toBeLessThan(40);
});
