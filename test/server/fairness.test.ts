import { once } from 'node:events';
import { createServer as createHost } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineGame, seatsWhere } from 'gridplay';
import { createServer } from 'gridplay/server';
import { expect, onTestFinished, test } from 'vitest';
import { hasServices, useServices } from '../cluster/support.ts';
import { drift, race } from '../support/games.ts';
import { connectClient, startServer, startServerProcess, waitUntil } from '../support/server.ts';
import {
  connectRawClient,
  createManualTime,
  createSharedTable,
  playFirstRound,
  startServerWithTable,
} from './support.ts';

const MINUTE = 60_000;
const services = useServices();

async function startThreePlayerTable(game, settings = {}, serverSettings = {}) {
  const { url } = await startServer({ games: [game], ...serverSettings });
  const clients = await Promise.all([0, 1, 2].map(() => connectClient(url)));
  return { url, clients, tables: await createSharedTable(clients, game, settings) };
}

const getSecondsLeft = (table) => Math.ceil(table.timeLeftMs(0) / 1000);

test('a clock runs neither before the host app listens, nor until its player has reconnected', async () => {
  const time = createManualTime();
  const { data, close, clients, tables } = await startServerWithTable(
    race,
    { clock: { initialMs: 8000 } },
    { time },
  );
  time.advance(1000);
  await close();
  const server = await createServer({ games: [race], data, time, logLevel: 'silent' });
  const host = createHost();
  server.mount(host);
  onTestFinished(() => new Promise((resolve) => host.close(resolve)));
  time.advance(10 * MINUTE);
  await once(host.listen(0, '127.0.0.1'), 'listening');
  time.advance(10_000);
  const client = await connectClient(`http://127.0.0.1:${host.address().port}/gridplay`, {
    token: clients[0].token,
  });
  const table = await client.join(tables[0].id);
  expect(getSecondsLeft(table)).toBe(7);
  time.advance(7000);
  expect((await waitUntil(table, ({ outcome }) => outcome)).outcome.reason).toBe('timeout');
});

/** Seat 0 sends its move in time, but `suspended` reads it only after the deadline. */
async function expectSuspensionNotCharged(suspended, clients) {
  const tables = await createSharedTable(clients, 'jungle', { clock: { perMoveMs: 1500 } });
  await tables[0].play('a3a4');
  await waitUntil(tables[1], ({ step }) => step === 1);
  suspended.child.kill('SIGSTOP');
  const played = tables[1].play('a7a6');
  await sleep(2000);
  suspended.child.kill('SIGCONT');
  await played;
  expect([tables[1].step, tables[1].outcome]).toEqual([2, undefined]);
}

test('time in which the server is suspended is charged to nobody', async () => {
  const server = await startServerProcess();
  await expectSuspensionNotCharged(
    server,
    await Promise.all([connectClient(server.url), connectClient(server.url)]),
  );
});

test.skipIf(!hasServices)(
  "nor is a suspension of the node that holds only the player's connection",
  async () => {
    const { postgres, redis } = await services.createCluster();
    const nodes = await Promise.all(
      [0, 1].map(() => startServerProcess({ args: ['--postgres', postgres, '--redis', redis] })),
    );
    await expectSuspensionNotCharged(nodes[1], await Promise.all(nodes.map(({ url }) => connectClient(url))));
  },
);

const defineAuction = (rules = {}) =>
  defineGame({
    id: 'auction',
    seats: 3,
    rules: {
      setup: () => ({ leader: 0, price: 0, passed: [false, false, false] }),
      active: (state) => seatsWhere(state.passed, (hasPassed, seat) => !hasPassed && seat !== state.leader),
      actions: () => ['raise', 'pass'],
      play(state, seat, action) {
        if (action === 'pass') state.passed[seat] = true;
        else Object.assign(state, { leader: seat, price: state.price + 1 });
      },
      outcome: (state) =>
        state.passed.filter(Boolean).length === 2 ? { winners: [state.leader], reason: 'sold' } : undefined,
      ...rules,
    },
  });

test('seats that run out of time at the same instant share a rank', async () => {
  const time = createManualTime();
  const { tables } = await startThreePlayerTable(defineAuction(), { clock: { perMoveMs: 5000 } }, { time });
  time.advance(5000);
  expect((await waitUntil(tables[0], ({ outcome }) => outcome)).outcome).toMatchObject({
    ranks: [1, 2, 2],
    winners: [0],
  });
  expect((await tables[0].record()).steps).toEqual([{ forfeit: [1, 2], reason: 'timeout' }]);
});

test.each([
  ['another seat has become active', {}, 'raise', 'stale'],
  ['another seat has only acted in the same phase', {}, 'pass', undefined],
  ['the turn id has changed', { active: () => [1, 2], getTurnId: (state) => state.price }, 'raise', 'stale'],
  ['the turn id is unchanged', { getTurnId: () => 0 }, 'raise', undefined],
])('an action sent before %s', async (_case, rules, firstAction, code) => {
  const { url, clients, tables } = await startThreePlayerTable(defineAuction(rules));
  const late = await connectRawClient(url, { token: clients[2].token });
  const { seq } = (await late.request('join', { table: tables[0].id })).result;
  await tables[1].play(firstAction);
  expect((await late.request('play', { table: tables[0].id, action: 'pass', seen: seq })).code).toBe(code);
});

test('under a long clock an absent player is called, and loses only by a claim after a fifth of it', async () => {
  const time = createManualTime();
  const { clients, tables } = await startServerWithTable(
    race,
    { clock: { initialMs: 30 * MINUTE } },
    { time },
  );
  const calls = [];
  clients[0].on('call', (call) => calls.push(call));
  tables[0].leave();
  await waitUntil(tables[1], ({ players }) => players[0].forfeitsInMs === 6 * MINUTE);
  time.advance(5 * MINUTE);
  await expect(tables[1].claimWin()).rejects.toMatchObject({ code: 'too-early' });
  time.advance(2 * MINUTE);
  await clients[0].games();
  expect([tables[1].outcome, calls]).toMatchObject([
    undefined,
    [{ table: tables[0].id, forfeitsInMs: MINUTE }],
  ]);
  await tables[1].claimWin();
  expect(tables[1].outcome).toMatchObject({ winners: [1], reason: 'left' });
});

test('the reconnect timer starts only when the absent seat is awaited', async () => {
  const time = createManualTime();
  const { clients, tables } = await startServerWithTable(race, {}, { time });
  clients[1].close();
  await waitUntil(tables[0], ({ players }) => !players[1].present);
  time.advance(5 * MINUTE);
  expect(tables[0].forfeitsInMs(1)).toBeUndefined();
  await tables[0].play('one');
  await waitUntil(tables[0], ({ players }) => players[1].forfeitsInMs === MINUTE);
  expect(tables[0].outcome).toBeUndefined();
});

test.each([
  ['by a claim', 10 * MINUTE, (table) => table.claimWin(), 'timeout'],
  ['when the match is abandoned', 7 * 24 * 60 * MINUTE, () => {}, 'abandoned'],
])('a rated player who stops moving loses %s, whatever they offer', async (_how, waitMs, act, reason) => {
  const time = createManualTime();
  const { clients, tables } = await startServerWithTable(race, {}, { time });
  await playFirstRound(tables);
  time.advance(waitMs - 1);
  await tables[0].offerDraw();
  await expect(tables[0].claimWin()).rejects.toMatchObject({ code: 'too-early' });
  time.advance(1);
  await act(tables[1]);
  expect((await waitUntil(tables[1], ({ outcome }) => outcome)).outcome).toMatchObject({
    winners: [1],
    reason,
  });
  expect((await clients[0].profile()).ratings).toMatchObject([{ rating: 1395 }]);
});

test('a real-time match that counts does not pause when its player leaves, and one that does not count does', async () => {
  const time = createManualTime();
  const game = { ...drift, presets: { solo: { title: 'Solo', options: {}, highScore: true } } };
  const client = await connectClient((await startServer({ games: [game], time })).url);
  const tables = await Promise.all([true, false].map((rated) => client.create(game, { seats: 1, rated })));
  time.advance(3000);
  for (const table of tables) (await waitUntil(table, ({ step }) => step === 1)).leave();
  await client.games();
  for (let tick = 0; tick < 5; tick++) time.advance(50);
  expect(await Promise.all(tables.map(async ({ id }) => (await client.watch(id)).step))).toEqual([6, 1]);
  (await client.watch(tables[0].id)).leave();
  await client.games();
  time.advance(MINUTE);
  expect((await client.watch(tables[0].id)).outcome.reason).toBe('left');
});

test('a real-time match waits for a player who has not arrived', async () => {
  const time = createManualTime();
  const { url } = await startServer({ games: [drift], time });
  const [host, guest] = await Promise.all([connectClient(url), connectClient(url)]);
  const hosted = await host.create(drift);
  const { id } = hosted;
  hosted.leave();
  await host.games();
  const table = await guest.join(id);
  time.advance(30_000);
  expect([(await guest.peek(id)).paused, table.step]).toEqual([true, 0]);
  expect((await host.join(id)).info.countdownMs).toBeGreaterThanOrEqual(3000);
});

test('a seat that has resigned is shown as out, and cannot veto a draw', async () => {
  const { tables } = await startThreePlayerTable(race);
  await tables[2].resign();
  await tables[0].offerDraw();
  await expect(tables[2].decline('draw')).rejects.toMatchObject({ code: 'already-out' });
  expect(tables[0].players.map(({ forfeited }) => forfeited)).toEqual([undefined, undefined, true]);
  await tables[1].offerDraw();
  expect(tables[1].outcome.reason).toBe('agreed-draw');
});

test('only the host frees a seat, and only before the start', async () => {
  const { url } = await startServer({ games: [race] });
  const table = await (await connectClient(url)).create(race, { seats: 4, bots: [null, 'random'] });
  const joined = await (await connectClient(url)).join(table.id);
  await expect(joined.freeSeat(1)).rejects.toMatchObject({ code: 'not-host' });
  await expect(table.freeSeat(0)).rejects.toMatchObject({ code: 'not-possible' });
  for (const seat of [1, 2]) await table.freeSeat(seat);
  await waitUntil(joined, ({ seat, players }) => seat === undefined && players[1] === null);
  await table.start();
  await expect(table.freeSeat(1)).rejects.toMatchObject({ code: 'not-possible' });
});

test('a spectator of the match follows its rematch, and a rematch does not wait for a player who has left', async () => {
  const { url, clients, tables } = await startServerWithTable(race);
  const watched = await (await connectClient(url)).watch(tables[0].id);
  await tables[0].resign();
  const next = await Promise.all(tables.map((table) => table.rematch()));
  await waitUntil(watched, ({ info }) => info.next === next[0].id);
  await next[0].resign();
  clients[1].close();
  await waitUntil(next[0], ({ players }) => players.some(({ present }) => !present));
  await expect(next[0].rematch()).rejects.toMatchObject({ code: 'player-left' });
});
