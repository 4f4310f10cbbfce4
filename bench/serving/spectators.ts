import { getMedian, runConcurrently } from '../harness/statistics.ts';
import type { Metrics, Settings, Workload } from '../harness/workload.ts';
import {
  type BenchClient,
  type ClientUpdate,
  loadDriver,
  measureUsage,
  type ServerName,
  startServer,
} from './contender.ts';

const SPECTATORS = 1000;

const COST = { metric: 'cpuMsPerMove', better: 'lower' } as const;

/** Human pace: the next move waits until every client has received the last, so no write batches two moves. */
export const spectators: Workload<ServerName> = {
  contenders: () => ['Gridplay', 'Colyseus', 'Bare ws'],
  rows: [
    { title: '1,000 spectators, one move at a time: CPU ms for a move', ...COST, targets: { Colyseus: 2 } },
  ],
  defaultRuns: 2,
  measure: (name, settings) => measureSpectators(name, settings, true),
};

/** Each player rolls on receiving its turn, without waiting for spectators. */
export const fastSpectators: Workload<ServerName> = {
  contenders: () => ['Gridplay', 'Colyseus'],
  rows: [
    { title: '1,000 spectators, players at full speed: CPU ms for a move', ...COST },
    { title: 'The same: ms until the middle spectator sees a move', metric: 'delayMs', better: 'lower' },
  ],
  defaultRuns: 2,
  measure: (name, settings) => measureSpectators(name, settings, false),
};

async function measureSpectators(
  name: ServerName,
  settings: Settings,
  waitsForAll: boolean,
): Promise<Metrics> {
  const [server, driver] = await Promise.all([startServer(name, settings), loadDriver(name)]);
  const spectatorCount = Math.ceil(SPECTATORS * settings.scale);
  const clientCount = spectatorCount + 2;
  const players: BenchClient[] = [];
  let updateCount = 0;
  const rolledAt = [0];
  const delays: number[] = [];
  const joinMatch = (seat?: number, isTimed = false): Promise<BenchClient> => {
    let lastStep = 0;
    const onUpdate = ({ step, turn = 0 }: ClientUpdate): void => {
      if (step <= lastStep) return;
      lastStep = step;
      updateCount++;
      if (isTimed) delays.push(performance.now() - rolledAt[step - 1]);
      if (waitsForAll ? updateCount % clientCount > 0 : turn !== seat) return;
      rolledAt.push(performance.now());
      players[turn].roll();
    };
    return driver.join(server.url, { game: 'endless', id: players[0]?.id, seat, onUpdate });
  };
  for (const seat of [0, 1]) players.push(await joinMatch(seat));
  // Time the middle spectator, since servers may iterate over their sockets in either direction.
  await runConcurrently(spectatorCount, 50, (index) => joinMatch(undefined, index === spectatorCount >> 1));
  players[0].roll();
  let before = { updateCount, moveCount: 0 };
  const usage = await measureUsage(server, settings, () => {
    before = { updateCount, moveCount: rolledAt.length };
    delays.length = 0;
  });
  // Count received updates, so that a server gains nothing by skipping clients.
  const moves = (updateCount - before.updateCount) / clientCount;
  const delivered = moves / (rolledAt.length - before.moveCount);
  await server.stop();
  return {
    cpuMsPerMove: (usage.cpuSeconds * 1000) / moves,
    delayMs: getMedian(delays),
    moves,
    delivered,
    ...usage.cores,
  };
}
