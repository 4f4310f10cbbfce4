import { getRuleset, Match, Simulation } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { snake } from 'gridplay/snake';
import { describe, expect, test } from 'vitest';
import { hashPosition } from '../../dist/service/table/state-checksum.js';
import { hasServices, useServices } from '../cluster/support.ts';
import { readJsonFixture } from '../released/fixtures.ts';
import { createTempDirectory } from '../support/cli.ts';
import { defineNim, drift, race } from '../support/games.ts';
import { connectClient, startServer, waitUntil } from '../support/server.ts';
import { createManualTime, startServerWithTable } from './support.ts';

const services = useServices();
const VOID = { winners: [], reason: 'rules-changed' };

/** Plays `actions` of the first rules, and returns a function that restarts the server with other games. */
async function playBeforeDeploy(storage, actions, tableSettings = {}, serverSettings = {}) {
  let server = await startServerWithTable(defineNim(), tableSettings, { ...storage, ...serverSettings });
  const { tables, clients } = server;
  for (const [index, action] of actions.entries()) await tables[index % 2].play(action);
  const deploy = async (games, settings = {}) => {
    await server.close();
    for (const client of clients) client.close();
    server = await startServer({ games, ...storage, ...serverSettings, ...settings });
    return Promise.all(clients.map(({ token }) => connectClient(server.url, { token })));
  };
  return { id: tables[0].id, deploy };
}

/** The status and outcome by each read path, beginning with those that read only the store. */
async function readEveryPath(client, id) {
  const { status, outcome } = (await client.history()).matches.find((match) => match.id === id);
  const record = await client.record(id);
  const info = await client.peek(id);
  const table = await client.watch(id);
  expect([info.status, table.status, record.outcome, table.outcome]).toEqual([
    status,
    status,
    outcome,
    outcome,
  ]);
  return { status, outcome, info };
}

describe.each([
  ['SQLite', true, async () => ({ data: createTempDirectory() })],
  ['a cluster', hasServices, () => services.createCluster()],
])('on %s', (_name, isAvailable, createStorage) => {
  test.skipIf(!isAvailable)(
    'a finished match keeps its outcome and its score under any later rules',
    async () => {
      const { id, deploy } = await playBeforeDeploy(await createStorage(), [2, 2, 2]);
      for (const game of [defineNim({ goal: 8 }), defineNim({ goal: 4 }), defineNim({ version: 2 }), race]) {
        const [winner, loser] = await deploy([game]);
        const { outcome, info } = await readEveryPath(loser, id);
        expect([outcome.winners, info.unreplayable]).toEqual([[0], true]);
        const table = await loser.join(id);
        await expect(table.play(2)).rejects.toMatchObject({ code: 'match-over' });
        await expect(table.resign()).rejects.toMatchObject({ code: 'match-over' });
        expect((await winner.profile()).ratings).toMatchObject([{ rating: 1605, matches: 1 }]);
      }
    },
  );

  test.skipIf(!isAvailable).each([
    ['gives another state', { factor: 0.5 }],
    ['is decided', { goal: 4 }],
    ['has an illegal step', { counts: [1] }],
  ])('a live match whose log now %s ends void', async (_change, rules) => {
    const { id, deploy } = await playBeforeDeploy(await createStorage(), [2, 2]);
    const [client] = await deploy([defineNim(rules)]);
    const { outcome, info } = await readEveryPath(client, id);
    expect([outcome, info.rated, (await client.profile()).ratings]).toMatchObject([VOID, false, []]);
    const [afterRollback] = await deploy([defineNim()]);
    expect((await readEveryPath(afterRollback, id)).outcome).toEqual(outcome);
    expect(Match.fromRecord(defineNim(), await afterRollback.record(id)).outcome).toEqual(outcome);
  });

  test.skipIf(!isAvailable)(
    'a match of a missing version takes no table slot, and its players can close it',
    async () => {
      const { id, deploy } = await playBeforeDeploy(await createStorage(), [2, 2]);
      const [red, blue] = await deploy([defineNim({ version: 2 })], { limits: { tablesPerPlayer: 1 } });
      await red.create('nim');
      await expect(red.create('nim')).rejects.toMatchObject({ code: 'too-many-tables' });
      await expect(red.join(id)).rejects.toMatchObject({ code: 'unknown-game-version' });
      expect((await red.peek(id)).status).toBe('playing');
      await blue.resign(id);
      expect((await readEveryPath(red, id)).outcome).toMatchObject(VOID);
      expect((await red.profile()).ratings).toEqual([]);
    },
  );
});

test('a live match goes on if its log gives the same state, and in development if its steps are legal', async () => {
  const { id, deploy } = await playBeforeDeploy({ data: createTempDirectory() }, [2]);
  const [, blue] = await deploy([defineNim({ goal: 8 })]);
  await (await blue.join(id)).play(1);
  const [red] = await deploy([defineNim({ factor: 0.5 })], { development: true });
  expect((await red.join(id)).view.total).toBe(1.5);
});

test('connected players see their real-time match end void', async () => {
  const { data, port, close, tables } = await startServerWithTable(drift, {}, { limits: { countdownMs: 0 } });
  await waitUntil(tables[0], ({ step }) => step > 0);
  await close();
  const rules = (...given) => ({ ...drift.rules(...given), tick: (state) => state.tick++ });
  await startServer({ games: [{ ...drift, rules }], data, port });
  for (const table of tables)
    expect((await waitUntil(table, ({ outcome }) => outcome)).outcome).toMatchObject(VOID);
});

test('clocks are paused while the version of their match is missing', async () => {
  const time = createManualTime();
  const storage = { data: createTempDirectory() };
  const { id, deploy } = await playBeforeDeploy(storage, [2, 2], { clock: { initialMs: 60_000 } }, { time });
  const [client] = await deploy([defineNim({ version: 2 })]);
  await client.peek(id);
  time.advance(3_600_000);
  const [red] = await deploy([defineNim()]);
  expect(Math.ceil((await red.join(id)).timeLeftMs(0) / 1000)).toBe(60);
});

test('the checksums of the built-in games stay as they are stored', () => {
  const hashes = readJsonFixture('records').map(({ record }) => {
    const game = { jungle, ladders, snake }[record.game];
    const simulation = Simulation.start(
      getRuleset(game, record.options, record.seats),
      {},
      record.setupDraws,
    );
    for (const step of record.steps.slice(0, 8)) simulation.apply(step);
    return hashPosition(simulation).hash;
  });
  expect(hashes.join()).toMatchInlineSnapshot(
    `"2523833725,2981700343,502097574,1481934229,155594843,868794554,1468945637,2437625748,28488702,1184796714,2132303324,1267048111,1209955823,2143462240,1676870341,4072510738,1800793175,2890887105,1739181316,615711914,3347008201,1833010670,3322956736,1457147141,695968219"`,
  );
});
