// Times one probe at one size, in a process of its own.

import { respondToParent } from '../harness/processes.ts';
import { getCpuSeconds, getMedian } from '../harness/statistics.ts';
import { stopRunningServers } from '../serving/contender.ts';
import { PROBES } from './scaling.ts';

const MAX_RUNS = 15;
const TIME_BUDGET_MS = 3000;

await respondToParent(async ({ name, size }: { name: string; size: number }) => {
  const task = await PROBES[name].prepare(size);
  const times: number[] = [];
  const started = performance.now();
  while (times.length < MAX_RUNS && performance.now() - started < TIME_BUDGET_MS) {
    const before = getCpuSeconds();
    const ms = await task();
    times.push(typeof ms === 'number' ? ms : (getCpuSeconds() - before) * 1000);
  }
  await stopRunningServers();
  // Discard the first run, which includes JIT compilation. That cost is negligible in a job slow enough to run only
  // once.
  return getMedian(times.length > 1 ? times.slice(1) : times);
});
