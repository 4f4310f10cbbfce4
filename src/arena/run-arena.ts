import { workerData } from 'node:worker_threads';
import { type AnyGame, GridplayError } from '../core/index.ts';
import { type ArenaConfig, type ArenaSettings, resolveConfig } from './config.ts';
import { prepareRecordDirectory } from './records.ts';
import { type ArenaResult, ResultAggregator } from './results.ts';
import { generateSchedule, type ScheduledMatch } from './schedule.ts';
import { NONE } from './worker/heartbeat.ts';
import type { WorkerCrash, WorkerRequest, WorkerResponse } from './worker/messages.ts';
import { WorkerProcess } from './worker/worker-process.ts';

/** Short matches are sent to workers in batches of about this duration, to amortize the messaging cost. */
const TARGET_BATCH_MS = 40;
const MAX_BATCH_SIZE = 1024;
const MAX_UNATTRIBUTED_CRASHES = 2;

/** Plays bots against each other in worker processes, by default one for each core. */
export async function runArena<G extends AnyGame>(game: G, settings: ArenaSettings<G>): Promise<ArenaResult> {
  if (workerData?.arenaConfig) {
    throw new Error(
      'runArena was called from a game or bot module that the arena loaded. Move the call to another file.',
    );
  }
  const config = resolveConfig(game, settings);
  if (config.records) prepareRecordDirectory(config.records);
  return new ArenaRun(config, settings).run();
}

class ArenaRun {
  readonly #config: ArenaConfig;
  readonly #settings: Pick<ArenaSettings, 'signal' | 'onProgress'>;
  readonly #schedule: Iterator<ScheduledMatch, undefined>;
  /** Matches to run again because their worker crashed. */
  readonly #retryQueue: ScheduledMatch[] = [];
  readonly #results: ResultAggregator;
  readonly #workers = new Set<WorkerProcess>();
  #workerCpuMs = 0;
  #isStopped = false;

  constructor(config: ArenaConfig, settings: Pick<ArenaSettings, 'signal' | 'onProgress'>) {
    this.#config = config;
    this.#settings = settings;
    this.#schedule = generateSchedule(config);
    this.#results = new ResultAggregator(config);
  }

  async run(): Promise<ArenaResult> {
    const { signal } = this.#settings;
    const { threads, games } = this.#config;
    const cpuBefore = process.cpuUsage();
    const stop = (): Promise<void> => this.#stop();
    signal?.addEventListener('abort', stop);
    try {
      const workerCount = signal?.aborted ? 0 : Math.min(threads, games);
      const workers = Array.from({ length: workerCount }, () => this.#startWorker());
      await Promise.all(workers.map((worker) => this.#loadEntrants(worker)));
      if (!this.#isStopped) this.#settings.onProgress?.(0, games);
      await Promise.all(workers.map((worker) => this.#runBatches(worker)));
    } finally {
      signal?.removeEventListener('abort', stop);
      await stop();
    }
    const { user, system } = process.cpuUsage(cpuBefore);
    return this.#results.buildResult(Math.round(this.#workerCpuMs + (user + system) / 1000));
  }

  /** An entrant that fails to load is a usage error: it stops the run instead of forfeiting. */
  async #loadEntrants(worker: WorkerProcess): Promise<void> {
    for (const [index, { name }] of this.#config.entrants.entries()) {
      const response = await this.#sendRequest(worker, { load: index });
      if (this.#isStopped) return;
      if ('crash' in response) {
        throw new GridplayError('unloadable-module', `Cannot load ${name}: ${response.crash.fault.message}`);
      }
    }
  }

  async #runBatches(firstWorker: WorkerProcess): Promise<void> {
    let worker: WorkerProcess | undefined = firstWorker;
    let batchSize = 1;
    let unattributedCrashes = 0;
    for (let batch = this.#takeBatch(batchSize); batch.length > 0; batch = this.#takeBatch(batchSize)) {
      worker ??= this.#startWorker();
      const startedAt = performance.now();
      const response = await this.#sendRequest(worker, { play: batch });
      if (this.#isStopped) return;
      if ('crash' in response) {
        batchSize = 1;
        if (!this.#requeueBatch(batch, response.crash) && ++unattributedCrashes > MAX_UNATTRIBUTED_CRASHES) {
          const { message } = response.crash.fault;
          throw new Error(
            `Game ${batch[0].index + 1} crashed its worker outside any bot, probably in the rules: ${message}`,
          );
        }
      } else {
        unattributedCrashes = 0;
        const targetSize = Math.floor((batch.length * TARGET_BATCH_MS) / (performance.now() - startedAt));
        batchSize = Math.max(1, Math.min(targetSize, 2 * batchSize, MAX_BATCH_SIZE));
        for (const [index, report] of response.reports.entries()) this.#results.add(batch[index], report);
        this.#settings.onProgress?.(this.#results.finishedCount, this.#config.games);
      }
      if (requiresWorkerRestart(response, batch)) {
        await this.#closeWorker(worker);
        worker = undefined;
      }
    }
  }

  #takeBatch(batchSize: number): ScheduledMatch[] {
    if (this.#isStopped) return [];
    const batch = this.#retryQueue.splice(0, batchSize);
    while (batch.length < batchSize) {
      const { value } = this.#schedule.next();
      if (!value) break;
      batch.push(value);
    }
    return batch;
  }

  /** Returns whether the crash was attributed to a bot. */
  #requeueBatch(batch: readonly ScheduledMatch[], crash: WorkerCrash): boolean {
    const crashedMatch = batch.find(({ index }) => index === crash.matchIndex);
    const retry = crashedMatch && createRetry(this.#config, crashedMatch, crash);
    this.#retryQueue.unshift(...batch.map((other) => (retry && other === crashedMatch ? retry : other)));
    return retry !== undefined;
  }

  async #sendRequest(
    worker: WorkerProcess,
    request: WorkerRequest,
  ): Promise<Exclude<WorkerResponse, { failure: unknown }>> {
    const response = await worker.request(request);
    if (!('failure' in response)) return response;
    const { code, message } = response.failure;
    throw code === undefined ? new Error(message) : new GridplayError(code, message);
  }

  #startWorker(): WorkerProcess {
    const worker = new WorkerProcess(this.#config);
    this.#workers.add(worker);
    return worker;
  }

  async #closeWorker(worker: WorkerProcess): Promise<void> {
    await worker.close();
    if (this.#workers.delete(worker)) this.#workerCpuMs += worker.cpuMs;
  }

  async #stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all([...this.#workers].map((worker) => this.#closeWorker(worker)));
  }
}

/** After a hang, an external program may have left subprocesses running. Closing the worker kills them. */
function requiresWorkerRestart(
  response: Exclude<WorkerResponse, { failure: unknown }>,
  batch: readonly ScheduledMatch[],
): boolean {
  return (
    'crash' in response ||
    response.reports.some(
      ({ seatReports }, index) =>
        !batch[index].recovery && seatReports.some(({ forfeit }) => forfeit?.kind === 'hang'),
    )
  );
}

/**
 * Builds the retry of a match whose worker crashed. It resumes from the journal, and the failed seat forfeits.
 * Returns undefined if the crash cannot be attributed to a seat that has not failed already.
 */
function createRetry(
  config: ArenaConfig,
  match: ScheduledMatch,
  crash: WorkerCrash,
): ScheduledMatch | undefined {
  const { journal = [], failedSeats = [] } = match.recovery ?? {};
  const seat = findFailedSeat(config, match, crash);
  if (seat === NONE || failedSeats.some((failed) => failed.seat === seat)) return undefined;
  return {
    ...match,
    recovery: {
      journal: crash.journal ?? journal,
      failedSeats: [...failedSeats, { seat, fault: crash.fault }],
    },
  };
}

/**
 * A bot's timer can throw during another bot's move, so a bot module named in `stack` overrides the active `seat`.
 */
function findFailedSeat(
  { entrants }: ArenaConfig,
  { lineup }: ScheduledMatch,
  { seat, stack = '' }: WorkerCrash,
): number {
  const isInStack = (entrant: number): boolean => {
    const { module } = entrants[entrant];
    if (module === undefined) return false;
    const { pathname } = new URL(module);
    return [pathname, decodeURIComponent(pathname)].some((path) => stack.includes(`${path}:`));
  };
  if (!entrants.some((_, entrant) => isInStack(entrant))) return seat;
  return seat !== NONE && isInStack(lineup[seat]) ? seat : lineup.findIndex(isInStack);
}
