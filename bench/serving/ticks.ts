import { runConcurrently } from '../harness/statistics.ts';
import type { Metrics, Settings, Workload } from '../harness/workload.ts';
import {
  type BenchClient,
  type ClientUpdate,
  type Driver,
  loadDriver,
  measureUsage,
  type ServerName,
  startServer,
} from './contender.ts';
import { drawRandom, HEADINGS, SNAKE_SEATS, TICK_MS } from './rules.ts';

const STEER_EVERY_TICKS = 5;

export const ticks: Workload<ServerName> = {
  contenders: () => ['Gridplay', 'Colyseus', 'Bare ws'],
  rows: [
    {
      title: '100 four-snake rooms: rooms a core',
      metric: 'roomsPerCore',
      better: 'higher',
      targets: { Colyseus: 2 },
    },
    {
      title: 'Bytes to a client for a tick',
      metric: 'bytesPerTick',
      better: 'lower',
      targets: { Colyseus: 2 },
    },
    { title: '100 rooms: ms behind schedule at p99', metric: 'latenessP99Ms', better: 'lower', limit: 5 },
  ],
  measure: (name, settings) => measureRooms(name, 100, settings),
};

export const crowd: Workload<ServerName> = {
  contenders: () => ['Gridplay', 'Colyseus'],
  rows: [
    {
      title: '1,000 four-snake rooms: rooms a core',
      metric: 'roomsPerCore',
      better: 'higher',
      targets: { Colyseus: 2 },
    },
    { title: '1,000 rooms: ms behind schedule at p99', metric: 'latenessP99Ms', better: 'lower', limit: 5 },
  ],
  defaultRuns: 2,
  measure: (name, settings) => measureRooms(name, 1000, settings),
};

/** Resolves once every room ticks. Each player steers at random on every fifth tick. */
export async function fillRooms(
  driver: Driver,
  url: string,
  rooms: number,
): Promise<{ updateCount: number }> {
  const counter = { updateCount: 0 };
  const ids: string[] = [];
  const started: Promise<void>[] = [];
  const joinRoom = async (room: number, seat: number, onStart: () => void): Promise<void> => {
    let player: BenchClient | undefined;
    let lastStep = 0;
    const onUpdate = ({ step }: ClientUpdate): void => {
      if (step <= lastStep) return;
      if (lastStep === 0) onStart();
      lastStep = step;
      counter.updateCount++;
      if (step % STEER_EVERY_TICKS === seat) player?.steer(drawRandom(HEADINGS.length));
    };
    player = await driver.join(url, { game: 'snake-room', id: ids[room], seat, onUpdate });
    ids[room] = player.id;
  };
  // Fill one seat of every room at a time, so that the ticks of full rooms do not starve the remaining joins.
  for (const seat of SNAKE_SEATS) {
    await runConcurrently(rooms, 100, (room) => {
      let onStart = (): void => undefined;
      started.push(
        new Promise((resolve) => {
          onStart = resolve;
        }),
      );
      return joinRoom(room, seat, onStart);
    });
  }
  await Promise.all(started);
  return counter;
}

async function measureRooms(name: ServerName, rooms: number, settings: Settings): Promise<Metrics> {
  const [server, driver] = await Promise.all([startServer(name, settings), loadDriver(name)]);
  const counter = await fillRooms(driver, server.url, Math.ceil(rooms * settings.scale));
  const usage = await measureUsage(server, settings, () => {
    counter.updateCount = 0;
  });
  const expectedUpdates = usage.ticks * SNAKE_SEATS.length;
  const metrics = {
    roomsPerCore: (usage.ticks / usage.cpuSeconds) * (TICK_MS / 1000),
    bytesPerTick: usage.bytesSent / expectedUpdates,
    delivered: counter.updateCount / expectedUpdates,
    ticksPerSecond: usage.ticks / usage.seconds,
    latenessP99Ms: await server.request('takeLatenessP99Ms'),
    ...usage.cores,
  };
  await server.stop();
  return metrics;
}
