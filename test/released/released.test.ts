import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Match } from 'gridplay';
import { connect } from 'gridplay/client';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { snake } from 'gridplay/snake';
import { expect, test } from 'vitest';
import { battleship } from '../../examples/battleship.ts';
import { playLines } from '../cli/fixtures.ts';
import { hasServices, useServices } from '../cluster/support.ts';
import { createTempDirectory, runCli } from '../support/cli.ts';
import { connectClient, startServer, waitUntil } from '../support/server.ts';
import { describeInBrowser, openBrowserPage, waitForPlayStep } from '../web/app.ts';
import { readFixture, readJsonFixture, restoreDataDirectory } from './fixtures.ts';

const GAMES = { jungle, ladders, snake, battleship };
const games = Object.values(GAMES);
const services = useServices();

async function expectServerData(url, { ids, players, bannedToken, leaderboards, records, views }) {
  const getJson = async (path) => (await fetch(`${url}/api/${path}`)).json();
  // Release 0.1 published counted matches that were shared by link. They are now private.
  const isPublic = (id) => [ids.ratedResigned, ids.snakeSolo].includes(id);
  const clients = {};
  const spectator = await connectClient(url);
  for (const [name, { token, profile, history, publicHistory }] of Object.entries(players)) {
    const client = await connectClient(url, { token });
    clients[name] = client;
    const { ratingHistories, ...storedProfile } = await client.profile();
    expect(storedProfile).toEqual(profile);
    expect(ratingHistories.map(({ ratings }) => [ratings[0], ratings.length - 1, ratings.at(-1)])).toEqual(
      profile.ratings.map(({ rating, matches }) => [1500, matches, rating]),
    );
    expect((await client.history({ limit: 100 })).matches).toMatchObject(history);
    const { matches } = await getJson(`players/${client.player.id}/matches?limit=100`);
    expect(matches.map(({ id }) => id)).toEqual(publicHistory.filter(isPublic));
  }
  for (const [query, entries] of Object.entries(leaderboards)) {
    expect((await getJson(`leaderboards/${query}`)).entries).toEqual(
      entries.map((entry) => ({ ...entry, match: isPublic(entry.match) ? entry.match : undefined })),
    );
  }
  for (const [key, expected] of Object.entries(records)) {
    const record = await clients.Red.record(ids[key]).catch(({ code }) => ({ code }));
    // Live matches went on after their records were captured.
    if (record.steps && views[key]) record.steps.length = expected.steps.length;
    expect(record, key).toEqual(expected);
    if (!record.outcome) continue;
    const { view, outcome } = await spectator.watch(ids[key]);
    const replayed = Match.fromRecord(GAMES[record.game], record);
    expect([view, outcome, replayed.outcome]).toEqual([replayed.view(), record.outcome, record.outcome]);
  }
  for (const [key, { player: name, ...expected }] of Object.entries(views)) {
    const table = await clients[name].join(ids[key]);
    const { status, step, view, actions } = table;
    expect({ status, step, view, actions }, key).toEqual(expected);
  }

  const [red, blue] = await Promise.all(
    [clients.Red, clients.Blue].map((client) => client.join(ids.jungleClock)),
  );
  expect(blue.timeLeftMs(1)).toBeGreaterThan(1_700_000);
  await blue.play(blue.actions[0]);
  await blue.resign();
  await waitUntil(red, ({ info }) => info.ratingChanges);
  expect(red.info.ratingChanges[0].before).toBe(
    players.Red.profile.ratings.find(({ game }) => game === 'jungle').rating,
  );
  const paused = await clients.Blue.join(ids.snakePaused);
  await waitUntil(paused, ({ step }) => step > records.snakePaused.steps.length);

  expect((await connectClient(url, { name: 'red', password: 'red-password' })).player.id).toBe(
    clients.Red.player.id,
  );
  expect(
    (await connectClient(url, { name: 'Bot (hard)', password: 'mimic-password' })).player.registered,
  ).toBe(true);
  await expect(connect(url, { token: bannedToken })).rejects.toMatchObject({ code: 'banned' });
}

const limits = { countdownMs: 0 };

test('a data directory stopped by kill -9 opens whole, and its matches go on', async () => {
  const data = restoreDataDirectory();
  expect(await runCli(['admin', 'check', '--data', data])).toMatchObject({ code: 0 });
  await expectServerData(
    (await startServer({ games, data, limits })).url,
    readJsonFixture('sqlite-expected'),
  );
});

test.skipIf(!hasServices)('a PostgreSQL dump opens whole, and its matches go on', async () => {
  const cluster = await services.createCluster();
  execFileSync('psql', ['-q', '-v', 'ON_ERROR_STOP=1', cluster.postgres], {
    input: readFixture('postgres.sql'),
  });
  await expectServerData(
    (await startServer({ games, ...cluster, limits })).url,
    readJsonFixture('postgres-expected'),
  );
  expect(await runCli(['admin', 'check', '--postgres', cluster.postgres])).toMatchObject({ code: 0 });
});

test('a record of each preset replays to the same view and outcome', () => {
  for (const { record, view } of readJsonFixture('records')) {
    const match = Match.fromRecord(GAMES[record.game], record);
    expect([match.view(), match.toRecord()]).toEqual([view, record]);
  }
});

test('terminal saves resume, and a stored identity is the same player', async () => {
  const { saves, config } = readJsonFixture('terminal');
  const { url } = await startServer({ games, data: restoreDataDirectory() });
  const directory = createTempDirectory();
  for (const [name, text] of Object.entries(config)) {
    const path = join(directory, name.replace(/http%3A.*(?=\.json)/, encodeURIComponent(url)));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  for (const [game, { file, result }] of Object.entries(saves)) {
    writeFileSync(join(directory, game), file);
    expect(await playLines(['--resume', join(directory, game)])).toMatchObject(result);
  }
  const env = { XDG_CONFIG_HOME: directory };
  expect((await playLines(['ladders', '--resume'], [], { env })).steps).toBe(2);
  const online = await playLines(['jungle', '--server', url, '--bot', 'random'], [], { env });
  expect([online.names[0], online.stderr]).toEqual([
    'Terminal',
    expect.not.stringContaining('no longer knows'),
  ]);
});

describeInBrowser('in a browser', () => {
  test('saves resume or replay, and a stored token is the same player', async () => {
    const storage = readJsonFixture('local-storage');
    const { url } = await startServer({ games, data: restoreDataDirectory() });
    const page = await openBrowserPage(url);
    await page.goto('/');
    await page.evaluate((entries) => void Object.assign(localStorage, entries), storage);
    const saves = Object.entries(storage).filter(([key]) => key.startsWith('gridplay.save.'));
    expect(saves).toHaveLength(3);
    for (const [key, text] of saves) {
      await page.goto(`/local/${key.split('.')[2]}`);
      await waitForPlayStep(page, JSON.parse(text).record.steps.length);
    }
    await page.goto('/me');
    const { name } = (await connectClient(url, { token: storage['gridplay.token'] })).player;
    await page.getByRole('heading', { name }).waitFor();
  });
});
