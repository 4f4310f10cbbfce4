import { setImmediate } from 'node:timers/promises';
import { buildBotTurn } from '../../bots/index.ts';
import {
  type Bot,
  type Budget,
  createDraw,
  type Outcome,
  type Seat,
  type Simulation,
  seeded,
} from '../../core/index.ts';
import { isBot } from '../bot-module.ts';
import { type ArenaMatch, type DrivenBot, toFault } from '../driver.ts';
import type { ScheduledMatch } from '../schedule.ts';
import type { WorkerContext } from './context.ts';
import { type Heartbeat, STARTUP_GRACE_MS, writeActiveSeat } from './heartbeat.ts';
import type { SeatReport } from './messages.ts';

/** Extends the watchdog's timeout, so that a driver's own timeout, with its more specific message, fires first. */
const DRIVER_GRACE_MS = 2 * STARTUP_GRACE_MS;

/** One bot in one match. Each call into the bot updates the heartbeat, so that a crash or hang can be attributed. */
export class SeatedBot {
  readonly seat: Seat;
  /** Whether a driver created the bot. */
  readonly isExternal: boolean;
  readonly report: SeatReport = {};
  bot: Bot | undefined;
  readonly #context: WorkerContext;
  readonly #scheduled: ScheduledMatch;
  readonly #heartbeat: Heartbeat;
  readonly #budget: Budget;
  readonly #isUserModule: boolean;

  constructor(context: WorkerContext, scheduled: ScheduledMatch, seat: Seat) {
    const { module, argument } = context.config.entrants[scheduled.lineup[seat]];
    this.seat = seat;
    this.isExternal = argument !== undefined;
    this.#context = context;
    this.#scheduled = scheduled;
    this.#heartbeat = context.heartbeat;
    this.#budget = Object.freeze(context.config.budget);
    this.#isUserModule = module !== undefined && !this.isExternal;
    if (this.#budget.ms !== undefined) this.report.time = { moves: 0, totalMs: 0, maxMs: 0 };
  }

  async initialize(simulation: Simulation, match: ArenaMatch): Promise<void> {
    const { config, drivers, ruleset } = this.#context;
    const { seat } = this;
    this.markActive(STARTUP_GRACE_MS);
    const driver = await drivers.load(this.#scheduled.lineup[seat]);
    const bot = await driver.create({
      ruleset,
      seat,
      draw: createDraw(seeded(`${config.seed} game ${this.#scheduled.index} seat ${seat}`)),
      match,
      warn: (message) => this.warn(simulation.step, message),
    });
    if (!isBot(bot)) throw new Error('Its factory must return an object with a choose(turn) method.');
    this.bot = bot;
    // `start` was called already for a match that is resumed after a crash.
    if (!this.isExternal || simulation.outcome || this.#scheduled.recovery?.journal.length) return;
    await (bot as DrivenBot).start?.(buildBotTurn(simulation, seat, this.#budget));
  }

  /** Returns the bot's unvalidated action, or a promise of it. */
  choose(simulation: Simulation): unknown {
    const turn = buildBotTurn(simulation, this.seat, this.#budget);
    this.markActive();
    const startedAt = this.report.time ? performance.now() : 0;
    const action = (this.bot as Bot).choose(turn);
    if (typeof action === 'object' && typeof action?.then === 'function') {
      return Promise.resolve(action).finally(() => this.#recordMoveTime(startedAt));
    }
    this.#recordMoveTime(startedAt);
    return action;
  }

  /** The outcome is final at this point, so an error is recorded as a warning. */
  async finish(simulation: Simulation, outcome: Outcome): Promise<void> {
    this.markActive();
    try {
      await this.bot?.finish?.(buildBotTurn(simulation, this.seat, this.#budget), outcome);
    } catch (error) {
      this.warn(simulation.step, toFault(error).message);
    }
    // Yield to the event loop, so that the bot's unhandled rejections are raised in this match and not the next.
    if (this.#isUserModule) await setImmediate();
  }

  markActive(graceMs = 0): void {
    this.#heartbeat.enterBot(this.seat, this.isExternal ? DRIVER_GRACE_MS : graceMs);
    if (this.#isUserModule) writeActiveSeat(this.#scheduled.index, this.seat);
  }

  warn(step: number, message: string): void {
    this.report.warnings ??= { count: 0, step, message };
    this.report.warnings.count++;
  }

  #recordMoveTime(startedAt: number): void {
    const { time } = this.report;
    if (!time) return;
    const ms = performance.now() - startedAt;
    time.moves++;
    time.totalMs += ms;
    time.maxMs = Math.max(time.maxMs, ms);
  }
}
