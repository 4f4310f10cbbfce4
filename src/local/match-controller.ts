import { type BotExecutor, BotRunner, buildBotRequest } from '../bots/index.ts';
import { parseAction } from '../core/action-validation.ts';
import { Emitter } from '../core/emitter.ts';
import {
  type ActionOf,
  type AnyGame,
  allSeats,
  type Budget,
  GridplayError,
  getForfeitingSeats,
  IllegalAction,
  InputQueue,
  type Inputs,
  isJsonEqual,
  Match,
  type Seat,
  type Simulation,
  type Step,
  seeded,
} from '../core/index.ts';
import { quoteValue } from '../core/json.ts';
import type { ClockSettings } from '../protocol/requests.ts';
import { getBotBudgetMs } from './clock.ts';
import { type ClockState, MatchClock } from './match-clock.ts';
import { type MatchControllerSettings, resolveMatch, validateSettings } from './settings.ts';
import { TickTimer } from './tick-timer.ts';

/** Runs a match in this process or page: its clock, its ticks and its bots. */
export function createMatchController<G extends AnyGame>(
  game: G,
  settings: MatchControllerSettings<G> = {},
): MatchController<G> {
  return new MatchController(resolveMatch(game, settings), settings);
}

export interface MatchControllerEvents<G extends AnyGame> {
  /** A step, an undo or a redo, a pause or a resume, a queued input, or the end of a countdown. */
  change: Match<G>;
  /** A step was appended to the log. A `change` follows. */
  step: Match<G>;
  /** The rules threw in a step that no caller made. The controller is paused. */
  error: unknown;
}

type BotResult<G extends AnyGame> = { readonly seat: Seat } & (
  | { readonly action: ActionOf<G> | null }
  | { readonly error: unknown }
);

const TURN_BUDGET_MS = 1000;
/** The fraction of a tick that all bots together may use. */
const TICK_BUDGET_FRACTION = 0.5;
/** Unpaced ticks yield to the event loop once in this many, because a timer costs at least 1 ms. */
const TICKS_PER_YIELD = 16;
/** `setTimeout` fires at once for a longer delay. */
const MAX_TIMER_MS = 2 ** 31 - 1;

let controllerCount = 0;

export class MatchController<G extends AnyGame = AnyGame> extends Emitter<MatchControllerEvents<G>> {
  /** By seat: a bot's name, or `null` for a human. */
  readonly bots: readonly (string | null)[];
  readonly humanSeats: readonly Seat[];
  readonly clock: ClockSettings | undefined;
  readonly #id = `local-${++controllerCount}`;
  readonly #settings: MatchControllerSettings<G>;
  readonly #executor: BotExecutor;
  readonly #speed: number;
  readonly #hasAutomaticTicks: boolean;
  readonly #matchClock: MatchClock<G> | undefined;
  readonly #tickTimer = new TickTimer();
  readonly #inputQueues: InputQueue<G>[];
  readonly #timers = new Set<ReturnType<typeof setTimeout>>();
  readonly #idleCallbacks: (() => void)[] = [];
  #botFailures: { readonly seat: Seat; readonly step: number; readonly error: unknown }[] = [];
  #match: Match<G>;
  #isPaused = true;
  #isClosed = false;
  /** Incremented by `#schedule`. A bot's result from an earlier generation is stale, and is dropped. */
  #generation = 0;

  constructor(match: Match<G>, settings: MatchControllerSettings<G>) {
    super();
    validateSettings(match, settings);
    const { bots, clock, clockState, botExecutor, speed = 1, manualTicks, paused } = settings;
    const seats = allSeats(match.seats);
    this.bots = Object.freeze(seats.map((seat) => bots?.[seat] ?? null));
    this.humanSeats = Object.freeze(seats.filter((seat) => !this.#isBot(seat)));
    this.clock = clock && Object.freeze({ ...clock });
    this.#match = match;
    this.#settings = { ...settings };
    this.#executor = botExecutor ?? createInlineExecutor();
    this.#speed = speed;
    this.#hasAutomaticTicks = match.ruleset.realTime && !manualTicks;
    this.#matchClock = this.clock && new MatchClock(this.clock, match, clockState);
    this.#inputQueues = seats.map((seat) => new InputQueue(seat));
    if (!paused) this.resume();
  }

  get match(): Match<G> {
    return this.#match;
  }

  /** False once the match is over. */
  get isPaused(): boolean {
    return this.#isPaused && !this.#match.outcome;
  }

  /** Whether ticks are running on a timer: not paused, and past the countdown. */
  get isTicking(): boolean {
    return this.#tickTimer.lastTickAt !== undefined;
  }

  get countdownMs(): number {
    return this.#tickTimer.getCountdownMs(performance.now()) ?? 0;
  }

  get canUndo(): boolean {
    return this.#findUndoStep() !== undefined;
  }

  get canRedo(): boolean {
    return this.#match.step < this.#match.length;
  }

  /** Undefined without a clock. */
  getRemainingMs(seat: Seat): number | undefined {
    this.#requireSeat(seat);
    return this.#matchClock?.getRemainingTimes(this.#match.active)[seat];
  }

  /** The value for the `clockState` setting. Undefined without a clock. */
  getClockState(): Required<ClockState> | undefined {
    return this.#matchClock?.getState(this.#match.active);
  }

  /** If `seat` has forfeited as `bot-failed`: what the bot threw, or the `IllegalAction` for its action. */
  getBotError(seat: Seat): unknown {
    return this.#botFailures.find((failure) => failure.seat === seat && failure.step <= this.#match.step)
      ?.error;
  }

  /**
   * Plays a human's action, or throws `IllegalAction`. `seat` is needed only while several humans are active.
   * With automatic ticks the action is queued, and is dropped if the controller is paused or its tick refuses it.
   */
  play(action: ActionOf<G>, seat?: Seat): void {
    this.#requireOpen();
    // Resolved first, so that a move that is too late is refused and not played for the next seat.
    const mover = seat ?? this.#getDefaultSeat();
    this.#applyTimeouts();
    if (this.#match.outcome) throw new IllegalAction('match-over', 'The match is over.');
    this.#requireSeat(mover);
    if (this.#isBot(mover)) throw new IllegalAction('not-your-turn', 'It is not your turn.');
    if (!this.#hasAutomaticTicks) {
      this.#commitStep(this.#match.play(action, mover));
    } else if (!this.#isPaused) {
      this.#inputQueues[mover].push({ action: parseAction(this.#match.game, action) as ActionOf<G> });
      this.emit('change', this.#match);
    }
  }

  clearInputs(seat: Seat): void {
    this.#requireSeat(seat);
    this.#inputQueues[seat].clear();
  }

  /** Under `manualTicks`, plays one tick with the humans' `inputs`, by seat, once the bots have chosen theirs. */
  async tick(inputs?: Inputs<ActionOf<G> | undefined>): Promise<void> {
    this.#requireOpen();
    if (!this.#match.ruleset.realTime || this.#hasAutomaticTicks) {
      throw new GridplayError('not-manual', 'tick() needs a real-time game and "manualTicks": true.');
    }
    if (inputs !== undefined && inputs?.length !== this.bots.length) {
      const message = `"inputs" must be a list of ${this.bots.length} inputs, not ${quoteValue(inputs)}.`;
      throw new IllegalAction('bad-inputs', message);
    }
    const getInput = (seat: Seat): ActionOf<G> | null => inputs?.[seat] ?? null;
    for (const seat of this.#getActiveHumans()) {
      if (getInput(seat) !== null) this.#getSimulation().validateAction(seat, getInput(seat));
    }
    if (this.#match.outcome) throw new IllegalAction('match-over', 'The match is over.');
    const generation = this.#generation;
    const botSeats = this.#getActiveBots();
    const results = botSeats.length > 0 ? await this.#runBots(botSeats) : [];
    if (generation !== this.#generation) return;
    this.#runTick(results, getInput);
    // A bot's forfeit was played instead of the tick, so the humans' inputs are still unused.
    const hasFailure = results.some((result) => 'error' in result);
    if (hasFailure && !this.#isClosed && this.#getActiveHumans().length > 0) await this.tick(inputs);
  }

  /** A copy of the simulation after a tick with the queued inputs, without bots' inputs or real random draws. */
  predictTick(): Simulation<G> {
    const simulation = this.#getSimulation().fork({ random: seeded(0) });
    const inputs = this.#inputQueues.map(({ pending }, seat) => {
      const queue = new InputQueue<G>(seat);
      for (const input of pending) queue.push(input);
      return takeLegalInput(queue, simulation, seat);
    });
    simulation.tick(inputs);
    return simulation;
  }

  forfeit(seat: Seat | readonly Seat[], reason?: string): void {
    this.#requireOpen();
    this.#applyTimeouts();
    this.#commitStep(this.#match.forfeit(seat, reason));
  }

  /** Ends the match with no winner. */
  stop(reason?: string): void {
    this.#requireOpen();
    this.#applyTimeouts();
    this.#commitStep(this.#match.stop(reason));
  }

  /** Goes back to before a human's last step, past the bots' replies. Returns false if there is none. */
  undo(): boolean {
    const step = this.#findUndoStep();
    if (step !== undefined) this.update((match) => match.at(step));
    return step !== undefined;
  }

  /** Restores one undone step and the bots' replies to it. Returns false if there is none. */
  redo(): boolean {
    if (!this.canRedo) return false;
    let target = this.#match.redo();
    while (target.step < target.length && this.#isBotStep(target.redo().lastStep)) target = target.redo();
    this.update(() => target);
    return true;
  }

  /** Applies any `Match` methods, such as `(match) => match.at(3)`. New steps are charged to the clock. */
  update(change: (match: Match<G>) => Match<G>): void {
    this.#requireOpen();
    this.#applyTimeouts();
    const previous = this.#match;
    const next = change(previous);
    // All branches of a match, and only they, share one `names` array.
    if (!(next instanceof Match) || next.names !== previous.names) {
      throw new GridplayError('other-match', '"change" must return a branch of controller.match.');
    }
    if (next === previous) return;
    const commonStep = findCommonStep(previous, next);
    if (commonStep !== previous.step) {
      this.#matchClock?.restore(commonStep);
      // A player needs time to see the restored position.
      if (this.#hasAutomaticTicks) this.#isPaused = true;
    }
    for (let step = commonStep + 1; step < next.step; step++) this.#recordStep(next.at(step));
    if (next.step > commonStep) this.#commitStep(next);
    else this.#setMatch(next);
  }

  /** The action that `bot` would play for `seat`, unchecked. Undefined if the match has changed meanwhile. */
  async requestHint(bot: string, seat = this.#getDefaultSeat()): Promise<ActionOf<G> | undefined> {
    this.#requireOpen();
    this.#requireSeat(seat);
    const match = this.#match;
    const action = await this.#chooseAction(bot, seat, 1);
    return match === this.#match && !this.#isClosed ? action : undefined;
  }

  /** Resolves when no bot's step is pending. Automatic ticks do not count as pending. */
  async waitUntilIdle(): Promise<void> {
    if (this.#hasPendingBotStep()) await new Promise<void>((resolve) => this.#idleCallbacks.push(resolve));
  }

  /** Stops the clock, the ticks and the bots, and drops queued inputs. */
  pause(): void {
    if (this.#isPaused) return;
    this.#isPaused = true;
    this.#matchClock?.pause();
    this.#setMatch(this.#match);
  }

  resume(): void {
    this.#requireOpen();
    if (!this.#isPaused) return;
    this.#isPaused = false;
    this.#matchClock?.resume();
    this.#setMatch(this.#match);
  }

  /** Pauses permanently, with no event. The match and the remaining times stay readable. */
  close(): void {
    this.#isClosed = this.#isPaused = true;
    this.#matchClock?.pause();
    this.#schedule();
  }

  #commitStep(match: Match<G>, minTime?: number): void {
    this.#recordStep(match, minTime);
    // A `step` listener may have changed the match.
    this.#setMatch(this.#match);
  }

  #recordStep(match: Match<G>, minTime?: number): void {
    this.#match = match;
    this.#matchClock?.advance(match, minTime);
    if (this.#botFailures.length > 0) {
      const isBotFailure = (match.lastStep as { reason?: string }).reason === 'bot-failed';
      const lastValidStep = isBotFailure ? match.step : match.step - 1;
      this.#botFailures = this.#botFailures.filter(({ step }) => step <= lastValidStep);
    }
    this.emit('step', match);
  }

  #setMatch(match: Match<G>): void {
    this.#match = match;
    this.#schedule();
    if (!this.#isClosed) this.emit('change', match);
  }

  /** Cancels all pending work, and schedules what the current state needs. Only this starts timers and bots. */
  #schedule(): void {
    this.#generation++;
    for (const timer of this.#timers) clearTimeout(timer);
    this.#timers.clear();
    if (!this.#hasPendingBotStep()) for (const resolve of this.#idleCallbacks.splice(0)) resolve();
    if (this.#isPaused || this.#match.outcome) {
      this.#tickTimer.pause();
      for (const queue of this.#inputQueues) queue.clear();
      return;
    }
    const timeout = this.#matchClock?.getNextTimeout(this.#match.active);
    if (timeout) this.#setTimer(timeout.at - performance.now(), () => this.#applyTimeouts(timeout.at));
    if (this.#hasAutomaticTicks) this.#scheduleTick();
    else if (this.#hasPendingBotStep()) this.#runBotStep().catch((error) => this.#fail(error));
  }

  #scheduleTick(): void {
    const tickTimer = this.#tickTimer;
    if (tickTimer.dueAt === undefined) {
      const { countdownMs = 0 } = this.#settings;
      if (countdownMs > 0 && this.#getActiveHumans().length > 0)
        tickTimer.start(performance.now() + countdownMs);
      else this.#advanceTickTimer();
    }
    const delayMs = (tickTimer.dueAt as number) - performance.now();
    if (!this.isTicking) {
      this.#setTimer(delayMs, () => {
        this.#advanceTickTimer();
        this.#setMatch(this.#match);
      });
      return;
    }
    const botSeats = this.#getActiveBots();
    const runTick = (results: readonly BotResult<G>[]): void =>
      this.#runTick(results, (seat) => takeLegalInput(this.#inputQueues[seat], this.#getSimulation(), seat));
    if (botSeats.length === 0) {
      this.#setTimer(delayMs, () => runTick([]));
      return;
    }
    // A tick waits for a slow bot, so a slow device changes the pace and not the result.
    const generation = this.#generation;
    Promise.all([this.#runBots(botSeats), this.#sleep(delayMs)])
      .then(([results]) => generation === this.#generation && runTick(results))
      .catch((error) => this.#fail(error));
  }

  #advanceTickTimer(): void {
    this.#tickTimer.advance(performance.now(), (this.#match.tickMs as number) / this.#speed);
  }

  #runTick(results: readonly BotResult<G>[], getHumanInput: (seat: Seat) => ActionOf<G> | null): void {
    // The other bots are asked again, because a forfeit changes the position.
    if (this.#forfeitFailedBots(results)) return;
    const inputs = this.bots.map((bot, seat) => (bot === null ? getHumanInput(seat) : null));
    for (const result of results) if ('action' in result) inputs[result.seat] = result.action;
    this.#match = this.#match.tick(inputs);
    if (this.#hasAutomaticTicks) this.#advanceTickTimer();
    this.#commitStep(this.#match);
  }

  /** Plays a bot's turn, or under `manualTicks` a tick in which only bots are active. */
  async #runBotStep(): Promise<void> {
    const generation = this.#generation;
    const botSeats = this.#getActiveBots();
    if (this.#match.ruleset.realTime) {
      if (this.#match.step % TICKS_PER_YIELD === 0) await this.#sleep(0);
      const results = await this.#runBots(botSeats);
      if (generation === this.#generation) this.#runTick(results, () => null);
      return;
    }
    const [seat] = botSeats;
    const { beforeBotTurn, botDelayMs = 0 } = this.#settings;
    // Delays are on the bot's clock, so they have the same limit as its budget.
    const maxDelayMs = getBotBudgetMs(this.getRemainingMs(seat));
    // A bot in this thread must not block the caller of `play`, or the rendering of its step.
    await this.#sleep(0);
    if (beforeBotTurn) await Promise.race([beforeBotTurn(), this.#sleep(maxDelayMs)]);
    if (generation !== this.#generation) return;
    const delay = botDelayMs > 0 && this.#sleep(Math.min(botDelayMs / this.#speed, maxDelayMs));
    const [[result]] = await Promise.all([this.#runBots([seat]), delay]);
    if (generation === this.#generation) this.#applyTimeouts();
    if (generation !== this.#generation || this.#forfeitFailedBots([result])) return;
    if ('action' in result) this.#commitStep(this.#match.play(result.action as ActionOf<G>, seat));
  }

  /** Resolves to each bot's legal action or its error, or to stale results that the caller drops. */
  async #runBots(seats: readonly Seat[]): Promise<BotResult<G>[]> {
    const generation = this.#generation;
    // Lets `change` listeners run before a bot in this thread does.
    await Promise.resolve();
    if (generation !== this.#generation) return [];
    return Promise.all(
      seats.map(async (seat): Promise<BotResult<G>> => {
        let action: ActionOf<G> | null;
        try {
          action = (await this.#chooseAction(this.bots[seat] as string, seat, seats.length)) ?? null;
        } catch (error) {
          return { seat, error };
        }
        if (generation !== this.#generation || (action === null && this.#match.ruleset.realTime)) {
          return { seat, action: null };
        }
        try {
          return { seat, action: this.#getSimulation().validateAction(seat, action) };
        } catch (error) {
          if (error instanceof IllegalAction) return { seat, error };
          throw error;
        }
      }),
    );
  }

  #chooseAction(bot: string, seat: Seat, botCount: number): Promise<ActionOf<G>> {
    const { botSeed } = this.#settings;
    const seed = botSeed === undefined ? undefined : `${botSeed} ${seat}`;
    const budget = this.#getBudget(seat, botCount);
    const request = buildBotRequest(this.#getSimulation() as unknown as Simulation, {
      match: this.#id,
      bot,
      seat,
      budget,
      seed,
    });
    return this.#executor.choose(this.#match.game, request) as Promise<ActionOf<G>>;
  }

  #getBudget(seat: Seat, botCount: number): Budget {
    const { tickMs } = this.#match;
    const { ms, nodes } = this.#settings.botBudget ?? {};
    const defaultMs = tickMs === undefined ? TURN_BUDGET_MS : (tickMs * TICK_BUDGET_FRACTION) / botCount;
    const requestedMs = ms ?? (nodes === undefined ? defaultMs / this.#speed : Number.POSITIVE_INFINITY);
    const limitMs = Math.min(requestedMs, getBotBudgetMs(this.getRemainingMs(seat)));
    return { ms: Number.isFinite(limitMs) ? limitMs : undefined, nodes };
  }

  /** Returns whether any bot failed. */
  #forfeitFailedBots(results: readonly BotResult<G>[]): boolean {
    const failures = results.filter((result) => 'error' in result);
    if (failures.length === 0) return false;
    const seats = failures.map(({ seat }) => seat);
    const match = this.#match.forfeit(seats, 'bot-failed');
    this.#botFailures = [
      ...this.#botFailures.filter(({ step }) => step < match.step),
      ...failures.map((failure) => ({ ...failure, step: match.step })),
    ];
    this.#commitStep(match);
    return true;
  }

  /** Forfeits every seat whose time is up, even if its timer has not fired. A timer may fire just before `minTime`. */
  #applyTimeouts(minTime = 0): void {
    for (;;) {
      const timeout = this.#matchClock?.getNextTimeout(this.#match.active);
      if (!timeout || timeout.at > Math.max(minTime, performance.now())) return;
      this.#commitStep(this.#match.forfeit(timeout.seats, 'timeout'), timeout.at);
    }
  }

  #setTimer(delayMs: number, callback: () => void): void {
    const timer = setTimeout(
      () => {
        try {
          if (delayMs > MAX_TIMER_MS) this.#setTimer(delayMs - MAX_TIMER_MS, callback);
          else callback();
        } catch (error) {
          this.#fail(error);
        }
      },
      Math.min(MAX_TIMER_MS, Math.max(0, Math.ceil(delayMs))),
    );
    this.#timers.add(timer);
  }

  /** Never resolves if `#schedule` runs first. */
  #sleep(delayMs: number): Promise<void> {
    return new Promise((resolve) => this.#setTimer(delayMs, resolve));
  }

  /** As in Node's `EventEmitter`, an error with no listener is thrown. */
  #fail(error: unknown): void {
    const hasListeners = this.hasListeners('error');
    this.emit('error', error);
    this.pause();
    if (!hasListeners) throw error;
  }

  #hasPendingBotStep(): boolean {
    if (this.#isPaused || this.#hasAutomaticTicks || this.#getActiveBots().length === 0) return false;
    return !this.#match.ruleset.realTime || this.#getActiveHumans().length === 0;
  }

  #findUndoStep(): number | undefined {
    let match = this.#match;
    while (match.step > 0 && this.#isBotStep(match.lastStep)) match = match.undo();
    return match.step > 0 ? match.step - 1 : undefined;
  }

  #isBotStep(step: Step | undefined): boolean {
    const seats = step && 'seat' in step ? [step.seat] : getForfeitingSeats(step);
    return seats.length > 0 && seats.every((seat) => this.#isBot(seat));
  }

  #getDefaultSeat(): Seat {
    const seats = this.#getActiveHumans();
    // Under `manualTicks`, `Match.play` gives the more useful error, `tick-needed`.
    const isManual = this.#match.ruleset.realTime && !this.#hasAutomaticTicks;
    if (seats.length <= 1 || isManual) return seats[0] ?? this.humanSeats[0] ?? 0;
    throw new IllegalAction('seat-needed', `"seat" is needed while seats ${seats.join(', ')} are active.`);
  }

  #getActiveHumans(): Seat[] {
    return this.#match.active.filter((seat) => !this.#isBot(seat));
  }

  #getActiveBots(): Seat[] {
    return this.#match.active.filter((seat) => this.#isBot(seat));
  }

  #isBot(seat: Seat): boolean {
    return this.bots[seat] !== null;
  }

  #getSimulation(): Simulation<G> {
    return Match.borrowSimulation(this.#match);
  }

  #requireSeat(seat: Seat): void {
    if (Number.isInteger(seat) && seat >= 0 && seat < this.bots.length) return;
    const message = `"seat" must be an integer from 0 to ${this.bots.length - 1}, not ${quoteValue(seat)}.`;
    throw new IllegalAction('no-such-seat', message);
  }

  #requireOpen(): void {
    if (this.#isClosed) throw new GridplayError('closed', 'The match controller is closed.');
  }
}

function createInlineExecutor(): BotExecutor {
  const runner = new BotRunner();
  return { choose: (game, request) => runner.handleRequest(game, request) };
}

/** An input that the rules refuse by the time of its tick is dropped. */
function takeLegalInput<G extends AnyGame>(
  queue: InputQueue<G>,
  simulation: Simulation<G>,
  seat: Seat,
): ActionOf<G> | null {
  const input = simulation.active.includes(seat) ? queue.take(simulation) : undefined;
  try {
    return input ? simulation.validateAction(seat, input.action) : null;
  } catch (error) {
    if (error instanceof IllegalAction) return null;
    throw error;
  }
}

/**
 * The last step, up to `next.step`, that both logs contain. Undone steps of `previous` count only if `next` has kept
 * them. It compares backwards and stops at the first equal step, so that one new tick costs O(1).
 */
function findCommonStep<G extends AnyGame>(previous: Match<G>, next: Match<G>): number {
  let step = Math.min(next.step, next.length === previous.length ? previous.length : previous.step);
  while (step > 0 && !isJsonEqual(previous.at(step).lastStep, next.at(step).lastStep)) step--;
  return step;
}
