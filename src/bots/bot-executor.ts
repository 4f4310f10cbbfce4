import QuickLRU from 'quick-lru';
import type { ActionOf, BotTurn, ViewOf } from '../core/index.ts';
import {
  type AnyGame,
  type Bot,
  type Budget,
  type Checkpoint,
  createDraw,
  cryptographic,
  getRuleset,
  type Seat,
  Simulation,
  seeded,
} from '../core/index.ts';
import { loadBot } from './roster.ts';

/** A serializable request for one bot action, which can be sent to another thread. */
export interface BotRequest {
  /** Identifies the match, so that the same bot instance is reused and retains its state. */
  readonly match: string;
  readonly bot: string;
  readonly options: unknown;
  readonly seats: number;
  readonly seat: Seat;
  readonly checkpoint: Checkpoint;
  readonly budget: Budget;
  readonly seed?: number | string;
}

/** Runs bots for a match loop: in this thread, a worker thread or a web worker. */
export interface BotExecutor {
  /** Resolves to the bot's action, not yet validated. Rejects if the bot throws or times out. */
  choose(game: AnyGame, request: BotRequest): Promise<unknown>;
}

const MAX_CACHED_BOTS = 8;

export function buildBotRequest(
  simulation: Simulation,
  fields: Pick<BotRequest, 'match' | 'bot' | 'seat' | 'budget' | 'seed'>,
): BotRequest {
  const { options, seats } = simulation.ruleset;
  return { ...fields, options, seats, checkpoint: simulation.checkpoint() };
}

/** Handles bot requests in the current thread, in Node or a browser, and caches the bot instances. */
export class BotRunner {
  readonly #bots = new QuickLRU<string, Bot>({ maxSize: MAX_CACHED_BOTS });

  async handleRequest(game: AnyGame, request: BotRequest): Promise<unknown> {
    const { seat, seed } = request;
    const ruleset = getRuleset(game, request.options, request.seats);
    const key = `${request.match} ${seat} ${request.bot}`;
    let bot = this.#bots.get(key);
    if (!bot) {
      const factory = await loadBot(game, request.bot);
      bot = await factory({
        ruleset,
        seat,
        draw: createDraw(seed === undefined ? cryptographic : seeded(seed)),
      });
      this.#bots.set(key, bot);
    }
    return bot.choose(buildBotTurn(Simulation.restore(ruleset, request.checkpoint), seat, request.budget));
  }
}

/** Returns the data visible to the bot in `seat`. It is valid until the simulation advances. */
export function buildBotTurn<G extends AnyGame>(
  simulation: Simulation<G>,
  seat: Seat,
  budget: Budget,
): BotTurn<G> {
  return new LazyBotTurn(simulation, seat, budget);
}

/** Computes `view` and `actions` on access, because many bots read only one of them. */
class LazyBotTurn<G extends AnyGame> implements BotTurn<G> {
  readonly step: number;
  readonly simulation: Simulation<G> | undefined;
  readonly budget: Budget;
  readonly #source: Simulation<G>;
  readonly #seat: Seat;

  constructor(simulation: Simulation<G>, seat: Seat, budget: Budget) {
    this.step = simulation.step;
    this.simulation = simulation.ruleset.open ? simulation : undefined;
    this.budget = budget;
    this.#source = simulation;
    this.#seat = seat;
  }

  get actions(): readonly ActionOf<G>[] {
    return this.#source.actions(this.#seat);
  }

  get view(): ViewOf<G> {
    return this.#source.view(this.#seat);
  }
}
