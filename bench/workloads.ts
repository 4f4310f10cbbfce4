import { coldPerft, perft, play, search, solo, standard } from './engines/workloads.ts';
import type { Workload } from './harness/workload.ts';
import { clusterMoves, clusterTicks, clusterTurns } from './serving/cluster.ts';
import { capacity, memory } from './serving/memory.ts';
import { fastSpectators, spectators } from './serving/spectators.ts';
import { crowd, ticks } from './serving/ticks.ts';
import { moves, ranked, turns } from './serving/turns.ts';
import { coldStart } from './storage/cold-start.ts';

export const MAIN: Readonly<Record<string, Workload>> = {
  turns,
  ranked,
  moves,
  ticks,
  crowd,
  spectators,
  'fast-spectators': fastSpectators,
  memory,
  capacity,
  play,
  solo,
  standard,
  perft,
  'cold-perft': coldPerft,
  search,
  'cold-start': coldStart,
};

export const CLUSTER: Readonly<Record<string, Workload>> = {
  'cluster-turns': clusterTurns,
  'cluster-moves': clusterMoves,
  'cluster-ticks': clusterTicks,
};

export const WORKLOADS = { ...MAIN, ...CLUSTER };
