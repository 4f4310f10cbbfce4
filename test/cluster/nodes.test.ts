import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from 'gridplay/client';
import { Redis } from 'ioredis';
import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createGuestTable, createSharedTable, getMetric, startServerWithTable } from '../server/support.ts';
import { runCli } from '../support/cli.ts';
import { bids, drift, race } from '../support/games.ts';
import { connectClient, startServer, waitUntil } from '../support/server.ts';
import { startRedis } from '../support/services.ts';
import { hasServices, startCommitProxy, useServices } from './support.ts';

const services = useServices();
const pollUntil = (read) => expect.poll(read, { timeout: 30_000, message: `polling ${read}` });
const connectToEachNode = (nodes, settings) =>
  Promise.all(nodes.map(({ url }) => connectClient(url, settings)));

function openRedisClient() {
  const client = new Redis(services.redis.url);
  onTestFinished(() => client.disconnect());
  return client;
}

describe.skipIf(!hasServices)('a cluster', () => {
  test('players on different nodes share tables of every kind, the lobby and a rematch', async () => {
    const nodes = await services.startNodes(2, { games: [race, bids, drift], limits: { countdownMs: 0 } });
    const clients = await connectToEachNode(nodes);
    const turns = await createSharedTable(clients, race, { listed: true });
    const hidden = await createSharedTable(clients.toReversed(), bids);
    const ticking = await createSharedTable(clients, drift);
    await Promise.all([turns[0].play('two'), hidden[1].play({ bid: 'low' }), ticking[1].play('left')]);
    await turns[1].play('one');
    await waitUntil(hidden[0], ({ step }) => step === 1);
    expect([turns[1].view.total, hidden[0].view.bid, hidden[1].view.bid]).toEqual([3, null, 'low']);
    expect(ticking[1].view.headings).toEqual(['right', 'left']);
    await pollUntil(async () => (await clients[1].tables()).map(({ id }) => id)).toEqual([turns[0].id]);
    await turns[1].resign();
    const next = await Promise.all(turns.map((table) => table.rematch()));
    await next[1].play('one');
    expect((await clients[1].leaderboard(race, { kind: 'rating' })).own.rank).toBe(2);
    clients[1].close();
    await waitUntil(next[0], ({ players }) => !players[0].present);
  });

  test('racing joins from every node never overfill a table', async () => {
    const nodes = await services.startNodes(3, { games: [race] });
    const table = await (await connectClient(nodes[0].url)).create(race, { seats: 4 });
    const guests = await connectToEachNode([...nodes, ...nodes, ...nodes]);
    const results = await Promise.allSettled(guests.map((client) => client.join(table.id)));
    expect(results.flatMap(({ value }) => value?.seat ?? []).sort()).toEqual([1, 2, 3]);
  });

  test('matchmaking is global, and survives a flush of Redis', async () => {
    const nodes = await services.startNodes(3, { games: [race] });
    const [first, ...others] = await connectToEachNode([...nodes, ...nodes, ...nodes, ...nodes]);
    const early = first.queue(race);
    const redis = openRedisClient();
    await pollUntil(() => redis.keys('*queue*')).toHaveLength(1);
    await redis.flushall();
    const tables = await Promise.all([early, ...others.map((client) => client.queue(race))]);
    expect(new Set(tables.map(({ id, seat }) => `${id} ${seat}`)).size).toBe(12);
    expect(new Set(tables.map(({ id }) => id)).size).toBe(6);
  });

  test('leaving the queue succeeds even when Redis has lost the ticket', async () => {
    const [node] = await services.startNodes(1, { games: [race] });
    const leaving = new AbortController();
    const wait = (await connectClient(node.url)).queue(race, { signal: leaving.signal });
    const redis = openRedisClient();
    await pollUntil(() => redis.keys('*queue*')).toHaveLength(1);
    await redis.flushall();
    leaving.abort();
    await expect(wait).rejects.toMatchObject({ code: 'cancelled' });
  });

  test('a node that alone loses Redis is not ready, and pauses its players’ clocks', async () => {
    const cluster = await services.createCluster();
    const own = await startRedis();
    onTestFinished(() => own.stop());
    await startServer({ games: [race], ...cluster });
    const { url, tables } = await startServerWithTable(
      race,
      { clock: { initialMs: 60_000 } },
      { ...cluster, redis: own.url },
    );
    const getReadinessStatus = async () => (await fetch(`${url}/readyz`)).status;
    await own.stop();
    await pollUntil(getReadinessStatus).toBe(503);
    await sleep(3000);
    expect([tables[0].info.paused, tables[0].timeLeftMs(0) > 58_500]).toEqual([true, true]);
    await own.start();
    await waitUntil(tables[0], ({ info }) => !info.paused);
    await tables[0].play('one');
    expect(tables[0].timeLeftMs(0)).toBeGreaterThan(57_500);
  });

  test('the owner sends one message for all spectators on another node', async () => {
    const nodes = await services.startNodes(2, { games: [race] });
    const { tables } = await createGuestTable(nodes[0].url, race);
    const spectators = await connectToEachNode(Array(40).fill(nodes[1]), { games: [race] });
    const watched = await Promise.all(spectators.map((client) => client.watch(tables[0].id)));
    const messages = [];
    const spy = openRedisClient().on('pmessage', (_pattern, _channel, text) =>
      messages.push(JSON.parse(text)),
    );
    await spy.psubscribe('*');
    await tables[0].play('one');
    await Promise.all(watched.map((table) => waitUntil(table, ({ step }) => step === 1)));
    await spy.ping();
    const items = messages.flatMap(({ type, items }) => (type === 'to-gateway' ? items : []));
    expect(items.map(([, canWait, ...tunnels]) => [canWait, tunnels.length])).toEqual([[true, 40]]);
  });

  test('sign-outs, deletions and rate limits reach every node', async () => {
    const nodes = await services.startNodes(2, { games: [race], limits: { guestsPerAddressPerHour: 2 } });
    const clients = await connectToEachNode(nodes);
    await expect(connect(nodes[0].url)).rejects.toMatchObject({ code: 'rate-limited' });
    const tables = await createSharedTable(clients, race);
    const secondSession = await connectClient(nodes[0].url, { token: clients[1].token });
    await clients[1].deleteAccount();
    await waitUntil(tables[0], ({ outcome, names }) => outcome && names[1] === 'Deleted player');
    await pollUntil(() => secondSession.error?.code).toBe('signed-out');
  });

  test('a rolling restart hands matches over with their clocks, and a long real-time one', async () => {
    const nodes = await services.startNodes(2, { games: [race, drift], limits: { countdownMs: 50 } });
    const urls = nodes.map(({ url }) => url);
    const clients = await Promise.all([connectClient(urls), connectClient(urls.toReversed())]);
    const turns = await createSharedTable(clients, race, { clock: { initialMs: 600_000 } });
    const ticking = await createSharedTable(clients, drift, { options: { tickMs: 1, ticks: 1e5 } });
    await turns[0].play('two');
    await waitUntil(ticking[1], ({ step }) => step > 1000);
    await nodes[0].close();
    const { step } = ticking[1];
    await turns[1].play('one');
    await waitUntil(ticking[0], (table) => table.step > step + 20);
    expect(ticking[0].view.places[0]).toBe(ticking[0].step);
    expect([turns[1].view.total, turns[1].timeLeftMs(1) > 590_000]).toEqual([3, true]);
  });

  test('an evicted node cannot write, and rejoins', async () => {
    const cluster = await services.createCluster();
    const nodes = await Promise.all([0, 1].map(() => startServer({ games: [race], ...cluster })));
    const tables = await createSharedTable(await connectToEachNode(nodes), race);
    const database = new pg.Client(cluster.postgres);
    await database.connect();
    onTestFinished(() => database.end());
    const getOwner = async () => (await database.query('select owner from matches')).rows[0].owner;
    const evictedNode = await getOwner();
    await database.query('delete from nodes where id = $1', [evictedNode]);
    await tables[0].play('two');
    await tables[1].play('one');
    expect(await getOwner()).not.toBe(evictedNode);
    expect((await tables[0].record()).steps.map(({ action }) => action)).toEqual(['two', 'one']);
  });

  test('when the connection breaks during COMMIT, the player receives the actual outcome', async () => {
    const cluster = await services.createCluster();
    const proxy = await startCommitProxy(cluster.postgres);
    const { url, tables } = await startServerWithTable(race, {}, { ...cluster, postgres: proxy.url });
    proxy.cut = 'after';
    await tables[0].play('two');
    expect(proxy.cut).toBeUndefined();
    proxy.cut = 'before';
    await expect(tables[1].play('two')).rejects.toMatchObject({ code: 'storage-unavailable' });
    await pollUntil(async () => (await fetch(`${url}/readyz`)).status).toBe(200);
    await tables[1].play('one');
    expect((await tables[0].record()).steps.map(({ action }) => action)).toEqual(['two', 'one']);
    expect(await getMetric(url, 'failed_commits_total')).toBe(1);
  });

  test('admin move copies a complete data directory into PostgreSQL', async () => {
    const { url, data, close, clients, tables } = await startServerWithTable(race);
    await clients[0].register('Ruby', 'a long password');
    await tables[1].resign();
    const running = (await createGuestTable(url, race)).tables[0];
    await running.play('die');
    const fetchReports = (client) =>
      Promise.all([
        client.profile(),
        client.history(),
        client.leaderboard(race, { kind: 'wins' }),
        client.record(running.id),
      ]);
    const before = await fetchReports(clients[0]);
    const cluster = await services.createCluster();
    const runMove = () => runCli(['admin', 'move', '--data', data, '--postgres', cluster.postgres]);
    expect((await runMove()).stderr).toContain('Another Gridplay server is using');
    await close();
    expect(await runMove()).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('2 matches and 4 players'),
    });
    expect((await runMove()).stderr).toContain('already has');

    const moved = await connectClient((await startServer({ games: [race], ...cluster })).url, {
      name: 'Ruby',
      password: 'a long password',
    });
    expect(await fetchReports(moved)).toEqual(before);
    expect((await moved.watch(running.id)).view).toEqual(running.view);
    const listSessions = () =>
      runCli(['admin', 'sessions', '--postgres', cluster.postgres, '--redis', cluster.redis]);
    await pollUntil(async () => (await listSessions()).stdout).toContain(moved.player.id);
  });
});
