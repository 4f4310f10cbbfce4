import { snake } from 'gridplay/snake';
import { expect, test, vi } from 'vitest';
import { createGuestTable, createManualTime, createSharedTable } from '../server/support.ts';
import { WAIT_OPTIONS } from '../support/cli.ts';
import { race } from '../support/games.ts';
import { connectClient, startServer, waitUntil } from '../support/server.ts';
import { waitForStats } from './support.ts';

test('statistics count starts, ends, length, seats and waits, by preset and period', async () => {
  const time = createManualTime();
  const { url } = await startServer({ games: [race], time, limits: { abandonedMs: 20_000 } });
  const clients = await Promise.all([
    connectClient(url, { games: [race] }),
    connectClient(url, { games: [race] }),
  ]);
  const slow = await clients[0].create(race);
  time.advance(3000);
  const guest = await clients[1].join(slow.id);
  await waitUntil(slow, ({ status }) => status === 'playing');
  await slow.play('one');
  time.advance(7000);
  await guest.resign();
  await (await createSharedTable(clients, race, { options: { target: 11 } }))[0].resign();
  const [abandonedTable] = await createSharedTable(clients, race);
  time.advance(21_000);
  await waitUntil(abandonedTable, ({ outcome }) => outcome);
  const clockTimer = setInterval(() => time.advance(100), 20);
  await Promise.all(clients.map((client) => client.queue(race))).finally(() => clearInterval(clockTimer));

  // The clock is frozen, so `waitForStats` cannot recognize a fresh response.
  const fetchStats = async (query = '') => (await fetch(`${url}/api/stats/race${query}`)).json();
  const matches = { started: 4, finished: 2, abandoned: 1 };
  await vi.waitFor(async () => expect(await fetchStats()).toMatchObject({ matches }), WAIT_OPTIONS);
  const stats = await fetchStats();
  expect(stats).toMatchObject({
    playersOnline: 2,
    endings: { resigned: 2, abandoned: 1 },
    winsBySeat: [{ seats: 2, matches: 2, wins: [1, 1], noWinner: 0 }],
    length: { steps: { count: 2, mean: 1.5 }, ms: { mean: 3500 } },
    waitMs: { queue: { count: 2 }, table: { count: 3, mean: 1000 } },
  });
  expect(stats.length.ms.buckets.map(({ upTo, count }) => [upTo, count])).toEqual([
    [1000, 1],
    [2000, 0],
    [5000, 0],
    [10_000, 1],
  ]);
  expect(stats.timeline).toHaveLength(30);
  expect(stats.timeline[29]).toEqual({ from: Date.UTC(2030, 0, 2), ...matches, mostOnline: 2 });
  expect((await fetchStats('?preset=short')).matches).toEqual({ started: 3, finished: 1, abandoned: 1 });
  time.advance(25 * 3_600_000);
  expect((await fetchStats('?period=day')).matches.started).toBe(0);
  expect((await fetchStats('?period=month')).matches.started).toBe(4);
});

test("causes of death come from the game's own tally", async () => {
  const { url } = await startServer({ games: [snake], limits: { countdownMs: 0 } });
  const table = await (await connectClient(url)).create(snake, {
    options: { width: 6, height: 6, tickMs: 20 },
  });
  await waitUntil(table, ({ outcome }) => outcome);
  await (
    await createGuestTable(url, snake, { options: { preset: 'battle', tickMs: 2000 } })
  ).tables[0].resign();
  const stats = await waitForStats(url, 'snake');
  expect(stats.tallies).toEqual({ causesOfDeath: { 'wall-collision': 1, forfeit: 1 } });
});

test('an empty server has empty statistics, and an invalid query gets an error status', async () => {
  const { url } = await startServer({ games: [race] });
  expect(await waitForStats(url, 'race')).toMatchObject({
    matches: { started: 0 },
    length: { steps: { mean: null, buckets: [] } },
  });
  const fetchStatus = async (path) => (await fetch(`${url}/api/stats/${path}`)).status;
  expect(await Promise.all(['chess', 'race?preset=long', 'race?period=year'].map(fetchStatus))).toEqual([
    404, 404, 400,
  ]);
});
