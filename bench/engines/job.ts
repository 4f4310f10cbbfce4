import { spawnSync } from 'node:child_process';
import { getCpuSeconds } from '../harness/statistics.ts';
import type { Metrics } from '../harness/workload.ts';

/** A count of moves, turns, leaves or nodes, and the CPU time of all threads that it took. */
export interface WorkResult {
  readonly count: number;
  readonly cpuSeconds: number;
}

const WARM_UP_CPU_SECONDS = 1;

export function toRateMetrics(work: WorkResult): Metrics {
  return { perCpuSecond: work.count / work.cpuSeconds, count: work.count };
}

/** Repeats `round`, which returns its count, first to warm up and then for `seconds` of CPU time. */
export function repeatForCpuSeconds(seconds: number, round: () => number): WorkResult {
  const run = (limit: number): WorkResult => {
    const before = getCpuSeconds();
    let count = 0;
    while (getCpuSeconds() - before < limit) count += round();
    return { count, cpuSeconds: getCpuSeconds() - before };
  };
  run(WARM_UP_CPU_SECONDS);
  return run(seconds);
}

/** Runs `job` through the shell command of a peer that is not on npm. docs/performance.md defines the protocol. */
export function runPeerJob(command: string, job: object): WorkResult {
  const { stdout } = spawnSync(command, {
    shell: true,
    input: `${JSON.stringify(job)}\n`,
    encoding: 'utf8',
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  try {
    const work: WorkResult = JSON.parse(stdout);
    if (work.count > 0 && work.cpuSeconds > 0) return work;
  } catch {
    // Reported below, like any other invalid output.
  }
  throw new Error(`"${command}" should print {"count":…,"cpuSeconds":…}, but printed "${stdout.trim()}".`);
}

/** Rules need far less time than a server to reach a steady rate. */
export function toEngineSeconds(seconds: number): number {
  return seconds / 10;
}
