import { setTimeout as sleep } from 'node:timers/promises';
import type { Piscina } from 'piscina';
import { type AnyGame, getErrorMessage } from '../../core/index.ts';
import { InspectionError, type Inspections, type Inspector } from '../../service/events/inspection.ts';
import type { InspectionTask } from './inspection-worker.ts';

export interface ThrottleOptions {
  /** The nice value added to the thread, from 0 to 19. */
  readonly nice: number;
  /** After each task the thread pauses for this multiple of the task's duration. */
  readonly pauseRatio: number;
}

/** Long, since a low-priority thread gets little CPU time on a busy machine. */
const TASK_TIMEOUT_MS = 300_000;
const MAX_PAUSE_MS = 2000;
const IDLE_TIMEOUT_MS = 60_000;

/** One thread for replays, which starts on demand and ends when idle. */
export class InspectorThread implements Inspector {
  readonly #throttle: ThrottleOptions;
  readonly #closed = new AbortController();
  #pool: Promise<Piscina> | undefined;
  #isWarm = false;

  constructor(throttle: ThrottleOptions) {
    this.#throttle = throttle;
  }

  async run(job: keyof Inspections, game: AnyGame, inputs: readonly unknown[]): Promise<never[]> {
    const { signal } = this.#closed;
    signal.throwIfAborted();
    this.#pool ??= this.#createPool();
    const pool = await this.#pool;
    const task: InspectionTask = { job, module: game.module ?? '', game: game.id, inputs };
    this.#isWarm &&= pool.threads.length > 0;
    const startedAt = performance.now();
    const results = await pool.run(task, { signal: AbortSignal.timeout(TASK_TIMEOUT_MS) }).catch((error) => {
      signal.throwIfAborted();
      throw new InspectionError('inspection-failed', getErrorMessage(error));
    });
    const pauseMs = this.#isWarm ? this.#throttle.pauseRatio * (performance.now() - startedAt) : 0;
    this.#isWarm = true;
    if (pauseMs > 0) await sleep(Math.min(pauseMs, MAX_PAUSE_MS), undefined, { signal });
    return results;
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await (await this.#pool)?.destroy();
  }

  async #createPool(): Promise<Piscina> {
    const { Piscina } = await import('piscina');
    return new Piscina({
      filename: new URL('./inspection-worker.js', import.meta.url).href,
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: IDLE_TIMEOUT_MS,
      // Elsewhere a priority belongs to the whole process.
      niceIncrement: process.platform === 'linux' ? this.#throttle.nice : 0,
      execArgv: [],
      atomics: 'disabled',
    }).on('error', () => undefined);
  }
}
