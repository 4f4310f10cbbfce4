import { Counter, collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import type { Counters } from '../../service/monitoring.ts';

export interface MetricSources
  extends Record<'sockets' | 'presence' | 'tables' | 'matchmaker', { readonly size: number }> {
  readonly counters: Counters;
}

const COUNTERS: Readonly<Record<keyof Counters, string>> = {
  steps: 'Steps played',
  matchesStarted: 'Matches started',
  matchesFinished: 'Matches finished',
  refusals: 'Requests refused',
  gameErrors: 'Steps undone because a game threw',
  commits: 'Batches saved',
  failedCommits: 'Batches that could not be saved',
  commitSeconds: 'Time spent waiting for batches to be saved',
  ticks: 'Real-time ticks run',
  tickLatenessSeconds: 'Time by which ticks were behind their schedule',
};

export function createMetricsRegistry({
  counters,
  sockets,
  presence,
  tables,
  matchmaker,
}: MetricSources): Registry {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  for (const [key, help] of Object.entries(COUNTERS)) {
    const name = `gridplay_${key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)}_total`;
    const counter: Counter = new Counter({
      name,
      help,
      registers,
      collect() {
        counter.reset();
        counter.inc(counters[key as keyof Counters]);
      },
    });
  }
  const gauges = {
    connections: ['Open sockets', sockets],
    players_online: ['Players with an open socket', presence],
    tables_in_memory: ['Tables held in memory', tables],
    players_queued: ['Players waiting in matchmaking', matchmaker],
  } as const;
  for (const [name, [help, source]] of Object.entries(gauges)) {
    const gauge: Gauge = new Gauge({
      name: `gridplay_${name}`,
      help,
      registers,
      collect: () => gauge.set(source.size),
    });
  }
  return registry;
}
