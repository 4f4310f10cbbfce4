import type { Piscina } from 'piscina';
import { type BotRequest, BotRunner } from '../bots/index.ts';
import { type AnyGame, GridplayError } from '../core/index.ts';
import type { BotTask } from './bot-worker.ts';

/** Added to the bot's budget to form its timeout. It covers starting a worker and loading the game. */
const STARTUP_TIMEOUT_MS = 15_000;
const MIN_BUDGET_MS = 2;
const IDLE_TIMEOUT_MS = 60_000;

/** Runs bot requests in worker threads, which start on demand. */
export class BotPool {
  readonly #threadCount: number;
  readonly #inlineRunner = new BotRunner();
  readonly #queue: (() => void)[] = [];
  #runningCount = 0;
  #workers: Promise<Piscina> | undefined;
  #isClosed = false;

  constructor(threadCount = 1) {
    this.#threadCount = threadCount;
  }

  /** Resolves to the bot's action, not yet validated. Rejects if the bot throws or times out. */
  async choose(game: AnyGame, request: BotRequest): Promise<unknown> {
    const isTrivial = request.bot === 'random' && !game.bots?.names.includes('random');
    if (isTrivial) return this.#inlineRunner.handleRequest(game, request);
    const { module } = game;
    if (module === undefined) {
      throw new GridplayError(
        'no-module',
        `${game.title} needs \`module: import.meta.url\` for its bots to play.`,
      );
    }
    if (this.#runningCount >= this.#threadCount)
      await new Promise<void>((resolve) => this.#queue.push(resolve));
    else this.#runningCount++;
    try {
      return await this.#runTask({ module, game: game.id, request: this.#scaleBudget(request) });
    } finally {
      const next = this.#queue.shift();
      if (next) next();
      else this.#runningCount--;
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await (await this.#workers)?.destroy();
  }

  /** Reduces the time budget as the queue grows, to limit the queueing delay. */
  #scaleBudget(request: BotRequest): BotRequest {
    const { ms } = request.budget;
    if (ms === undefined) return request;
    const scaledMs = Math.max(MIN_BUDGET_MS, ms / (1 + this.#queue.length / this.#threadCount));
    return { ...request, budget: { ...request.budget, ms: scaledMs } };
  }

  async #runTask(task: BotTask): Promise<unknown> {
    if (this.#isClosed) throw new Error(`Cannot run bot "${task.request.bot}": the BotPool is closed.`);
    this.#workers ??= import('piscina').then(({ Piscina }) => {
      const filename = new URL('./bot-worker.js', import.meta.url).href;
      const settings = {
        filename,
        minThreads: 0,
        maxThreads: this.#threadCount,
        idleTimeout: IDLE_TIMEOUT_MS,
      };
      // Ignore errors from idle workers: no request is affected, and the next task starts a new worker.
      return new Piscina({ ...settings, execArgv: [], atomics: 'disabled' }).on('error', () => undefined);
    });
    const signal = AbortSignal.timeout(Math.ceil(task.request.budget.ms ?? 0) + STARTUP_TIMEOUT_MS);
    return (await this.#workers).run(task, { signal });
  }
}
