import { WORKLOADS } from '../workloads.ts';
import { runInChildProcess } from './processes.ts';
import { buildComparisonRows, formatNumber, type Runs } from './report.ts';
import type { Metrics, Settings } from './workload.ts';

const DEFAULT_RUNS = 3;

export interface ComparisonSettings extends Settings {
  readonly runs?: number;
  readonly only?: string;
}

/** Runs a workload's contenders in alternation, and returns its table rows. */
export async function compareContenders(name: string, settings: ComparisonSettings): Promise<string[][]> {
  const workload = WORKLOADS[name];
  const only = settings.only?.toLowerCase() ?? '';
  const contenders = workload
    .contenders(settings)
    .filter((contender) => contender.toLowerCase().startsWith(only));
  if (contenders.length === 0) return [];
  const runs: Runs = Object.fromEntries(contenders.map((contender) => [contender, []]));
  for (let run = 0; run < (settings.runs ?? workload.defaultRuns ?? DEFAULT_RUNS); run++) {
    // The order alternates, so that drift in the machine's speed does not bias the ratio.
    for (const contender of run % 2 === 0 ? contenders : contenders.toReversed()) {
      const metrics = await runInChildProcess<Metrics>(new URL('trial.ts', import.meta.url), {
        name,
        contender,
        settings,
      });
      runs[contender].push(metrics);
      const details = Object.entries(metrics).map(([key, value]) => `${key} ${formatNumber(value)}`);
      console.error(`${name}, ${contender}: ${details.join(', ')}`);
    }
  }
  return workload.rows.flatMap((row) => buildComparisonRows(row, runs));
}
