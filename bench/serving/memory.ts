import { setTimeout as sleep } from 'node:timers/promises';
import { countTablesInMemory, startMatches } from '../gridplay/driver.ts';
import type { Workload } from '../harness/workload.ts';
import { loadDriver, type ServerName, type ServerProcess, startServer } from './contender.ts';

const IDLE_MATCHES = 10_000;
const CONNECTED_MATCHES = 100_000;
const MATCHES_PER_PAIR = 100;
/** Matches created before the baseline is measured, so that loaded and compiled code is excluded. */
const WARM_UP_MATCHES = 1000;
const SOCKETS_CLOSE_MS = 500;

export const memory: Workload<ServerName> = {
  contenders: () => ['Gridplay', 'boardgame.io', 'Colyseus'],
  rows: [
    {
      title: 'Heap bytes for a live match with no sockets, which Gridplay leaves on disk',
      metric: 'bytesPerMatch',
      better: 'lower',
      targets: { 'boardgame.io': 2 },
    },
  ],
  defaultRuns: 1,
  async measure(name, settings) {
    const [server, driver] = await Promise.all([startServer(name, settings), loadDriver(name)]);
    const matches = Math.ceil(IDLE_MATCHES * settings.scale);
    const bytesPerMatch = await measureBytesPerMatch(server, matches, (count) =>
      driver.createIdleMatches(server, count),
    );
    await server.stop();
    return { bytesPerMatch };
  },
};

export const capacity: Workload = {
  contenders: () => ['Gridplay'],
  rows: [
    {
      title: 'Matches in memory at once, players connected',
      metric: 'held',
      better: 'higher',
      limit: 100_000,
    },
    { title: 'Heap bytes for each of those', metric: 'bytesPerMatch', better: 'lower' },
    { title: 'Resident MiB of that process', metric: 'residentMiB', better: 'lower' },
  ],
  defaultRuns: 1,
  async measure(_name, settings) {
    const server = await startServer('Gridplay', settings);
    const bytesPerMatch = await measureBytesPerMatch(
      server,
      Math.ceil(CONNECTED_MATCHES * settings.scale),
      (count) => startMatches(server.url, count, MATCHES_PER_PAIR, () => undefined),
    );
    const held = (await countTablesInMemory(server.url)) - WARM_UP_MATCHES;
    const { rss } = await server.request('getMemoryUsage');
    await server.stop();
    return { held, bytesPerMatch, residentMiB: rss / 2 ** 20 };
  },
};

/** The bytes of heap and buffers that each match adds. */
async function measureBytesPerMatch(
  server: ServerProcess,
  matches: number,
  createMatches: (count: number) => Promise<unknown>,
): Promise<number> {
  const measureBytesAfter = async (count: number): Promise<number> => {
    await createMatches(count);
    await sleep(SOCKETS_CLOSE_MS);
    const { heapUsed, arrayBuffers } = await server.request('getMemoryUsage');
    return heapUsed + arrayBuffers;
  };
  const before = await measureBytesAfter(WARM_UP_MATCHES);
  return ((await measureBytesAfter(matches)) - before) / matches;
}
