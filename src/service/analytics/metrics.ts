import type { Distribution } from '../../protocol/stats.ts';
import type { Granularity } from '../ports/stream-store.ts';

// Every statistic is a sum under a space-separated name, such as "wins 2 0" or "steps up-to 50".

export type Metrics = Record<string, number>;

export const GRAIN_MS = { hour: 3_600_000, day: 86_400_000 } as const;
export const TIMELINE_METRICS = ['started', 'finished', 'abandoned'] as const;
/** Stored with an empty game id, as a maximum rather than a sum. */
export const PLAYERS_ONLINE = 'online';

export function getBucketStart(grain: Granularity, date: number): number {
  return grain === 'all' ? 0 : date - (date % GRAIN_MS[grain]);
}

export function incrementMetric(metrics: Metrics, name: string, amount = 1): void {
  metrics[name] = (metrics[name] ?? 0) + amount;
}

/** Adds `value` to a histogram whose bucket bounds are 1, 2, 5, 10, 20, 50… times `firstBound`. */
export function observeValue(metrics: Metrics, name: string, value: number, firstBound: number): void {
  let upTo = firstBound;
  while (upTo < value) upTo = getNextBound(upTo);
  incrementMetric(metrics, `${name} sum`, value);
  incrementMetric(metrics, `${name} up-to ${upTo}`);
}

export function buildDistribution(metrics: Metrics, name: string): Distribution {
  const counts = selectByPrefix(metrics, `${name} up-to`);
  const bounds = Object.keys(counts).map(Number);
  const buckets: Distribution['buckets'][number][] = [];
  for (let upTo = Math.min(...bounds); upTo <= Math.max(...bounds); upTo = getNextBound(upTo))
    buckets.push({ upTo, count: counts[upTo] ?? 0 });
  const count = buckets.reduce((sum, bucket) => sum + bucket.count, 0);
  return { count, mean: count > 0 ? metrics[`${name} sum`] / count : null, buckets };
}

/** The metrics whose names start with `prefix`, keyed by the rest of the name, in descending order of value. */
export function selectByPrefix(metrics: Metrics, prefix: string): Metrics {
  return Object.fromEntries(
    Object.entries(metrics)
      .filter(([name]) => name.startsWith(`${prefix} `))
      .map(([name, value]) => [name.slice(prefix.length + 1), value] as const)
      .sort((a, b) => b[1] - a[1]),
  );
}

function getNextBound(bound: number): number {
  return bound * (String(bound).startsWith('2') ? 2.5 : 2);
}
