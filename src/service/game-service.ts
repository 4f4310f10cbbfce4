import type { ClusterNode } from './cluster/cluster-node.ts';
import type { GroupCommitter } from './group-committer.ts';
import type { Matchmaker } from './matchmaking/matchmaker.ts';
import type { Logger } from './monitoring.ts';
import { runPeriodically, type Time } from './ports/time-source.ts';
import type { Scheduler } from './scheduler.ts';
import type { TableRegistry } from './table/table-registry.ts';

interface Dependencies {
  readonly scheduler: Scheduler;
  readonly committer: GroupCommitter;
  readonly tables: TableRegistry;
  readonly matchmaker: Matchmaker;
  readonly node: ClusterNode;
  readonly time: Time;
  readonly logger: Logger;
}

const DUE_SCAN_INTERVAL_MS = 30_000;
/** A crash loses at most this much service time, which the active players get back. */
const TIME_SAVE_INTERVAL_MS = 5000;
/** With no table in memory, service time is saved once in this many intervals. */
const IDLE_SAVE_RATIO = 60;

/** The life cycle of the service: its start, its periodic tasks, and its graceful shutdown. */
export class GameService {
  readonly #dependencies: Dependencies;
  #stopTasks: (() => void)[] | undefined;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** Starts service time. Call it once clients can connect; further calls do nothing. */
  start(): void {
    if (this.#stopTasks) return;
    const { scheduler, committer, tables, time, logger } = this.#dependencies;
    scheduler.release('starting');
    let intervalCount = 0;
    const saveTime = (): void => {
      if (++intervalCount % IDLE_SAVE_RATIO === 0 || tables.size > 0) committer.saveTime();
    };
    const logError = (err: unknown): void => logger.warn({ err }, 'The scan for due tables failed.');
    this.#stopTasks = [
      runPeriodically(time, TIME_SAVE_INTERVAL_MS, saveTime, logError),
      runPeriodically(time, DUE_SCAN_INTERVAL_MS, () => tables.loadDueTables(), logError),
    ];
  }

  /** Stops service time, refuses further changes, commits and broadcasts the pending ones, and leaves the cluster. */
  async drain(): Promise<void> {
    const { scheduler, committer, matchmaker, node } = this.#dependencies;
    for (const stop of this.#stopTasks ?? []) stop();
    this.#stopTasks = [];
    matchmaker.close();
    node.stopAcceptingRequests();
    scheduler.close();
    await committer.close();
    await node.leave();
  }
}
