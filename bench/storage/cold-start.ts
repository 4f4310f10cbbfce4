import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'gridplay/client';
import { CLI } from '../harness/processes.ts';
import { getMedian } from '../harness/statistics.ts';
import type { Workload } from '../harness/workload.ts';
import { seedMatches } from './seed.ts';

const START_COUNT = 5;

/** Measures the time from launching `gridplay serve` until a new guest has connected. */
export const coldStart: Workload = {
  contenders: () => ['Gridplay'],
  rows: [
    { title: 'Cold start with a million stored matches: ms', metric: 'ms', better: 'lower', limit: 1000 },
  ],
  defaultRuns: 1,
  async measure(_name, { scale, nodeOption }) {
    const { data } = await seedMatches(1_000_000 * scale);
    const times = [];
    for (let start = 0; start < START_COUNT; start++) times.push(await measureStartMs(data, nodeOption));
    return { ms: getMedian(times), slowestMs: Math.max(...times) };
  },
};

async function measureStartMs(data: string, nodeOptions: readonly string[]): Promise<number> {
  const started = performance.now();
  const child = spawn(process.execPath, [...nodeOptions, CLI, 'serve', '--port', '0', '--data', data], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  try {
    const url = await new Promise<string>((resolve, reject) => {
      child.stdout.on('data', (text) => {
        const address = /http:\/\/[\d.:]+/.exec(text);
        if (address) resolve(address[0]);
      });
      exited.then(() => reject(new Error('gridplay serve did not start.')));
    });
    (await connect(url)).close();
    return performance.now() - started;
  } finally {
    child.kill();
    await exited;
  }
}
