import * as fs from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { createBackup } from '../../dist/adapters/sqlite/backup.js';
import { checkDataDirectory } from '../../dist/adapters/sqlite/integrity.js';
import { createTempDirectory, runCli } from '../support/cli.ts';
import { race } from '../support/games.ts';
import { connectClient, startServer } from '../support/server.ts';
import { startServerWithTable } from './support.ts';

const PAGE_BYTES = 4096;

const readFiles = (directory) =>
  Object.fromEntries(
    fs.readdirSync(directory).map((name) => [name, fs.readFileSync(join(directory, name), 'base64')]),
  );

function writeFiles(files) {
  const directory = createTempDirectory();
  for (const [name, content] of Object.entries(files))
    fs.writeFileSync(join(directory, name), content, 'base64');
  return directory;
}

let snapshots = null;

/** The files of one server after a move: as `kill -9` would leave them, and after a clean shutdown. */
function getSnapshots() {
  snapshots ??= (async () => {
    const { data, tables, clients, close } = await startServerWithTable(race);
    await tables[0].play('two');
    await tables[0].record();
    const crashed = readFiles(data);
    await close();
    return { crashed, stopped: readFiles(data), id: tables[0].id, token: clients[0].token };
  })();
  return snapshots;
}

function zeroBytes(path, offset, length = PAGE_BYTES) {
  fs.writeFileSync(path, fs.readFileSync(path).fill(0, offset, offset + length));
}

function runSql(directory, query) {
  using db = new DatabaseSync(join(directory, 'gridplay.db'));
  return db.prepare(query).all();
}

const zeroRootPage = (name) => (at) => {
  const [{ rootpage }] = runSql(at(''), `select rootpage from sqlite_schema where name = '${name}'`);
  zeroBytes(at('gridplay.db'), (rootpage - 1) * PAGE_BYTES);
};
const removeFiles =
  (...names) =>
  (at) =>
    names.map((name) => fs.rmSync(at(name)));

test.each([
  ['an emptied database', 'stopped', (at) => fs.truncateSync(at('gridplay.db')), /only 0 bytes/],
  ['an emptied database with its WAL', 'crashed', (at) => fs.truncateSync(at('gridplay.db')), /only 0 bytes/],
  [
    'a truncated database',
    'stopped',
    (at) => fs.truncateSync(at('gridplay.db'), 20 * PAGE_BYTES),
    /malformed/,
  ],
  ['a zeroed header', 'stopped', (at) => zeroBytes(at('gridplay.db'), 0), /not a database/],
  ['a zeroed table page', 'stopped', zeroRootPage('chunks'), /"chunks", is corrupt/],
  ['a zeroed index page', 'stopped', zeroRootPage('seats_by_player'), /"seats_by_player", is corrupt/],
  ['a deleted database', 'stopped', removeFiles('gridplay.db'), /gridplay.db is missing/],
  ['a WAL with no database', 'crashed', removeFiles('gridplay.db', 'lock'), /gridplay.db is missing/],
  ['a deleted WAL', 'crashed', removeFiles('gridplay.db-wal'), /commits are missing/],
  ['an emptied WAL', 'crashed', (at) => fs.truncateSync(at('gridplay.db-wal')), /commits are missing/],
  [
    'a corrupt WAL',
    'crashed',
    (at) => zeroBytes(at('gridplay.db-wal'), 2 * PAGE_BYTES),
    /commits are missing/,
  ],
  [
    'a copy of the database file alone',
    'crashed',
    removeFiles('gridplay.db-wal', 'gridplay.db-shm', 'last-commit', 'lock'),
    /without the other files/,
  ],
  [
    'an interrupted backup',
    'stopped',
    (at) => fs.renameSync(at('gridplay.db'), at('gridplay.db.partial')),
    /interrupted/,
  ],
])('%s is refused, untouched, with the cause and the way to restore', async (_name, kind, damage, cause) => {
  const data = writeFiles((await getSnapshots())[kind]);
  damage((name) => join(data, name));
  const before = readFiles(data);
  const error = await startServer({ games: [race], data }).catch((error) => error);
  expect(error.code).toBe('data-damaged');
  expect(error.message).toMatch(cause);
  expect(error.message).toContain('serve a backup');
  expect((await checkDataDirectory(data, false)).problems).not.toEqual([]);
  expect(() => createBackup(data, createTempDirectory())).toThrow(cause);
  expect(readFiles(data)).toEqual(before);
});

test.each(['crashed', 'stopped'])('a whole copy of a %s server opens', async (kind) => {
  const { id, token, [kind]: files } = await getSnapshots();
  const data = writeFiles(files);
  expect(await checkDataDirectory(data, false)).toEqual({ matchCount: 1, problems: [] });
  const client = await connectClient((await startServer({ games: [race], data })).url, { token });
  expect((await client.join(id)).step).toBe(1);
});

test('an interrupted first start, and a directory with unrelated files, start empty', async () => {
  const data = writeFiles({ lock: '', 'gridplay.db.new': 'AAAA', 'notes.txt': '' });
  await (await startServer({ games: [race], data })).close();
  expect(fs.readdirSync(data).sort()).toEqual(['gridplay.db', 'lock', 'notes.txt']);
});

test('--accept-loss makes a database that lacks its newest commits servable', async () => {
  const data = writeFiles({ 'gridplay.db': (await getSnapshots()).crashed['gridplay.db'] });
  const check = ['admin', 'check', '--data', data];
  expect(await runCli(check)).toMatchObject({ code: 1, stdout: expect.stringContaining('--accept-loss') });
  expect(await runCli([...check, '--accept-loss'])).toMatchObject({ code: 0 });
  await startServer({ games: [race], data });
});

test.each([
  ["update chunks set entries = '[{'", /not valid JSON/],
  ['update chunks set seq = seq + 1000', /jumps from entry 0/],
  ['delete from chunks', /has no log/],
  ['delete from matches', /has no summary/],
  ["insert into standings values ('race short wins', 'nobody', 1, 'none')", /ranks of "race short wins"/],
])('the full check finds "%s"', async (query, problem) => {
  const data = writeFiles((await getSnapshots()).stopped);
  runSql(data, query);
  expect((await checkDataDirectory(data, true)).problems).toEqual([expect.stringMatching(problem)]);
});

async function expectUnavailable({ url, logs }, table) {
  await expect(table.play('one')).rejects.toMatchObject({ code: 'storage-unavailable' });
  expect((await fetch(`${url}/readyz`)).status).toBe(503);
  expect(logs.filter(({ err }) => /is damaged or incomplete/.test(err))).not.toEqual([]);
}

test('corruption found by a read stops acknowledgements, also after a restart, until a check passes', async () => {
  const server = await startServerWithTable(race);
  const { data, tables } = server;
  await tables[0].record();
  runSql(data, "update chunks set entries = '[?' || entries");
  await expect(tables[0].record()).rejects.toMatchObject({ message: expect.not.stringContaining(data) });
  await expectUnavailable(server, tables[0]);
  await server.close();
  await expect(startServer({ games: [race], data })).rejects.toThrow('an earlier run found');
  runSql(data, 'update chunks set entries = substr(entries, 3)');
  expect((await checkDataDirectory(data, false)).problems).toEqual([]);
  await startServer({ games: [race], data });
});

test('a database deleted under a running server stops acknowledgements', async () => {
  const server = await startServerWithTable(race);
  fs.rmSync(join(server.data, 'gridplay.db-wal'));
  await expectUnavailable(server, server.tables[0]);
});
