import { type BotExecutor, buildBotRequest, getDefaultBotName, requireBotName } from '../../bots/index.ts';
import { type AnyGame, getErrorMessage, type Seat, type Simulation } from '../../core/index.ts';
import { getBotBudgetMs } from '../../local/clock.ts';
import { refuse } from '../errors.ts';
import type { TokenBucket } from '../ports/rate-limiter.ts';
import type { Time } from '../ports/time-source.ts';
import type { Occupant } from './entry.ts';
import { getPlayerSeats, type TableState } from './table-state.ts';

export interface BotDependencies {
  /** Separate executors, so that a long search never makes a real-time bot miss its tick. */
  readonly turnBased: BotExecutor;
  readonly realTime: BotExecutor;
  /** The milliseconds of the main thread that may be spent on building bots' requests. */
  readonly mainThreadBudget: TokenBucket;
  readonly time: Time;
}

/** What a bot chose, or the error with which it failed. */
export type BotResult = { readonly action: unknown } | { readonly error: unknown };

export interface BotDecision {
  readonly simulation: Simulation;
  readonly seat: Seat;
  /** The log length and the step at which the bot was asked. */
  readonly seq: number;
  readonly step: number;
  readonly result: BotResult;
}

/** The share of a tick for which a bot may search. */
const TICK_SHARE = 0.2;
const BOT_ONLY_MOVE_INTERVAL_MS = 200;

/** Returns the occupant for one of the server's bots, or refuses with `unknown-bot`. */
export function createBotOccupant(game: AnyGame, bot = getDefaultBotName(game)): Occupant {
  try {
    requireBotName(game, bot);
  } catch (error) {
    refuse('unknown-bot', getErrorMessage(error));
  }
  if (game.module === undefined && bot !== 'random') {
    refuse(
      'unknown-bot',
      `${game.title} needs \`module: import.meta.url\` for the bot "${bot}" to play here.`,
    );
  }
  return { bot };
}

/** Bot scheduling for one table: it requests an action for each active bot seat, one request at a time. */
export class BotController {
  readonly #dependencies: BotDependencies;
  readonly #state: TableState;
  readonly #onDecision: (decision: BotDecision) => void;
  /** By seat: the log length at the last request, and whether its response is outstanding. */
  readonly #requests = new Map<Seat, { readonly seq: number; isPending: boolean }>();

  constructor(dependencies: BotDependencies, state: TableState, onDecision: (decision: BotDecision) => void) {
    this.#dependencies = dependencies;
    this.#state = state;
    this.#onDecision = onDecision;
  }

  /** Bots run only while the table has a subscriber. Over budget, a real-time bot sends no input. */
  requestActions(simulation: Simulation): void {
    const { log, subscribers, tickLoop } = this.#state;
    if (subscribers.size === 0) return;
    if (tickLoop && (tickLoop.isPaused || !this.#dependencies.mainThreadBudget.take(0))) return;
    for (const seat of simulation.active) {
      const bot = log.seating.seats[seat]?.bot;
      const request = this.#requests.get(seat);
      const hasDecided = tickLoop && (request?.seq === log.entries.length || tickLoop.hasInput(seat));
      if (bot !== undefined && !request?.isPending && !hasDecided)
        void this.#requestAction(simulation, seat, bot);
    }
  }

  async #requestAction(simulation: Simulation, seat: Seat, bot: string): Promise<void> {
    const request = { seq: this.#state.log.entries.length, isPending: true };
    this.#requests.set(seat, request);
    if (!this.#state.tickLoop) await this.#throttle(simulation);
    const { step } = simulation;
    let result: BotResult;
    try {
      result = { action: await this.#execute(simulation, seat, bot) };
    } catch (error) {
      result = { error };
    }
    // Yields, so that bots that answer at once cannot starve the event loop.
    await new Promise(setImmediate);
    request.isPending = false;
    this.#onDecision({ simulation, seat, seq: request.seq, step, result });
  }

  /** Waits for the main-thread budget, and slows a match of bots only to a rate that can be watched. */
  async #throttle(simulation: Simulation): Promise<void> {
    const { time, mainThreadBudget } = this.#dependencies;
    const sleep = (): Promise<void> =>
      new Promise((resolve) => time.after(BOT_ONLY_MOVE_INTERVAL_MS, resolve));
    if (getPlayerSeats(this.#state).every((seat) => simulation.forfeited.includes(seat))) await sleep();
    while (!mainThreadBudget.take(0)) await sleep();
  }

  #execute(simulation: Simulation, seat: Seat, bot: string): Promise<unknown> | undefined {
    const { id, tickLoop, log, limits } = this.#state;
    const { turnBased, realTime, mainThreadBudget } = this.#dependencies;
    if (!simulation.active.includes(seat)) return undefined;
    const startedAt = performance.now();
    const tickMs = (simulation.tickMs ?? Number.POSITIVE_INFINITY) * TICK_SHARE;
    const clockMs = getBotBudgetMs(log.clock?.remainingMs[seat]);
    const budget = { ms: Math.max(1, Math.min(limits.botThinkingMs, tickMs, clockMs)) };
    const request = buildBotRequest(simulation, { match: id, bot, seat, budget });
    const action = (tickLoop ? realTime : turnBased).choose(log.game, request);
    // Doubled, to cover copying the request to the worker and running the step.
    mainThreadBudget.charge(2 * (performance.now() - startedAt) + 0.05);
    return action;
  }
}
