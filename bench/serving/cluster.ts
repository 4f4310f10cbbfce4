import { setTimeout as sleep } from 'node:timers/promises';
import type { Metrics, Row, Settings, Workload } from '../harness/workload.ts';
import { type Driver, loadDriver, startServer, waitForWarmUp } from './contender.ts';
import { SNAKE_SEATS } from './rules.ts';
import { hasServices, startServices } from './services.ts';
import { fillRooms } from './ticks.ts';
import { LaddersLoad } from './turns.ts';

/** Starts generating load, and returns a counter of the steps that its clients have received. */
type Load = (driver: Driver, scale: number) => Promise<{ getStepCount(): number; stop?(): void }>;

const NODE_COUNT = 2;
const COMPONENTS = { nodes: 'both nodes', postgres: 'PostgreSQL', redis: 'Redis' };

export const clusterTurns = createClusterWorkload(
  'a move of 200 whole matches',
  createLaddersLoad('ladders'),
);
export const clusterMoves = createClusterWorkload('a move alone', createLaddersLoad('endless'));
export const clusterTicks = createClusterWorkload('a tick of 100 rooms', async (driver, scale) => {
  const counter = await fillRooms(driver, '', Math.ceil(100 * scale));
  return { getStepCount: () => counter.updateCount / SNAKE_SEATS.length };
});

function createLaddersLoad(game: 'ladders' | 'endless'): Load {
  return async (driver, scale) => {
    const load = new LaddersLoad(driver, '', game);
    await load.start(Math.ceil(200 * scale));
    return { getStepCount: () => load.latenciesMs.length, stop: () => load.stop() };
  };
}

function createClusterWorkload(step: string, load: Load): Workload {
  return {
    contenders: () => (hasServices ? ['Gridplay'] : []),
    rows: Object.entries(COMPONENTS).map(
      ([metric, component]): Row => ({
        title: `Cluster, ${step}: CPU µs of ${component}`,
        metric,
        better: 'lower',
      }),
    ),
    measure: (_name, settings) => measureCluster(load, settings),
  };
}

/** Seats alternate between the nodes, so half of the players are relayed, as behind a load balancer. */
async function measureCluster(load: Load, settings: Settings): Promise<Metrics> {
  const services = await startServices();
  const nodes = await Promise.all(
    Array.from({ length: NODE_COUNT }, () => startServer('Gridplay', settings, services.config)),
  );
  try {
    const driver = await loadDriver('Gridplay');
    const join: Driver['join'] = (_url, entry) =>
      driver.join(nodes[(entry.seat ?? 0) % NODE_COUNT].url, entry);
    const { getStepCount, stop } = await load({ ...driver, join }, settings.scale);
    const readCounters = async (): Promise<Metrics> => {
      const usages = await Promise.all(nodes.map((node) => node.request('getUsage')));
      const cpu = usages.reduce((sum, usage) => sum + usage.cpuSeconds, 0);
      return { nodes: cpu, ...(await services.readCpuSeconds()), steps: getStepCount() };
    };
    await waitForWarmUp(settings);
    const before = await readCounters();
    await sleep(settings.seconds * 1000);
    const after = await readCounters();
    stop?.();
    const played = after.steps - before.steps;
    const costs = Object.keys(COMPONENTS).map((component) => [
      component,
      ((after[component] - before[component]) * 1e6) / played,
    ]);
    return { ...Object.fromEntries(costs), stepsPerSecond: played / settings.seconds };
  } finally {
    await Promise.all(nodes.map((node) => node.stop()));
    await services.stop();
  }
}
