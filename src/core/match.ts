import { type Emitted, filterVisibleEvents } from './effects.ts';
import { GridplayError, IllegalAction, InvalidOptions, InvalidRecord } from './errors.ts';
import type {
  ActionOf,
  AnyGame,
  EventOf,
  InputOf,
  MatchRecord,
  OptionsOf,
  Ruleset,
  SnapshotOf,
  ViewOf,
} from './game.ts';
import { collectSteps, findAncestor, History, type HistoryNode } from './history.ts';
import { isJsonEqual, quoteValue, toFrozenCopy } from './json.ts';
import type { Observer } from './observer.ts';
import { dispatchEvents } from './observer.ts';
import type { Outcome } from './outcome.ts';
import { allSeats } from './outcome.ts';
import type { Random } from './random.ts';
import { createRecord, getRecordRuleset, parseRecord, toInvalidRecord } from './record.ts';
import type { Inputs, Seat } from './rules.ts';
import { getRuleset, requireEffectiveOptions } from './ruleset.ts';
import { Simulation } from './simulation.ts';
import type { Step } from './step.ts';
import { parseStep } from './step.ts';

/** A cursor in a match's history. `Match` returns a new cursor from each operation, and `Runner` mutates itself. */
export abstract class MatchCursor<G extends AnyGame> {
  readonly #context: MatchContext<G>;
  #node: HistoryNode<G>;
  /** The last node that `redo` can reach. */
  #tip: HistoryNode<G>;
  #emitted: readonly Emitted<EventOf<G>>[] | undefined;
  #state: SnapshotOf<G> | undefined;

  protected constructor(context: MatchContext<G>, node: HistoryNode<G>, tip: HistoryNode<G>) {
    this.#context = context;
    this.#node = node;
    this.#tip = tip;
  }

  /** Returns the object that an operation updates: this one, or a copy. */
  protected abstract getSuccessor(context: MatchContext<G>, node: HistoryNode<G>, tip: HistoryNode<G>): this;

  get ruleset(): Ruleset<G> {
    return this.#context.history.ruleset;
  }

  get game(): G {
    return this.ruleset.game;
  }

  get options(): OptionsOf<G> {
    return this.ruleset.options;
  }

  get seats(): number {
    return this.ruleset.seats;
  }

  get names(): readonly string[] {
    return this.#context.names;
  }

  /** The number of steps applied. */
  get step(): number {
    return this.#node.index;
  }

  /** The last step that `redo` and `at` can reach. */
  get length(): number {
    return this.#tip.index;
  }

  get lastStep(): Step<ActionOf<G>> | undefined {
    return toFrozenCopy(this.#node.step);
  }

  get active(): readonly Seat[] {
    return this.#node.active;
  }

  get outcome(): Outcome | undefined {
    return this.#node.outcome;
  }

  /** The full state, hidden information included, as deeply frozen plain data. Computed on first read. */
  get state(): SnapshotOf<G> {
    this.#state ??= (this.#node.checkpoint ?? this.seek().checkpoint()).state;
    return this.#state;
  }

  /** All events of the last step, regardless of audience. */
  get events(): readonly EventOf<G>[] {
    return Object.freeze(this.#getLastEmitted().map(({ event }) => event));
  }

  /** Milliseconds until the next tick, in a real-time game. */
  get tickMs(): number | undefined {
    return this.seek().tickMs;
  }

  /** Returns the last step's events that are visible to `seat`, or to a spectator if `seat` is undefined. */
  eventsFor(seat?: Seat): EventOf<G>[] {
    return filterVisibleEvents(this.#getLastEmitted(), seat);
  }

  view(seat?: Seat): ViewOf<G> {
    return this.seek().view(seat);
  }

  actions(seat: Seat | undefined = this.active[0]): ActionOf<G>[] {
    return this.active.includes(seat) ? this.seek().actions(seat).map(toFrozenCopy) : [];
  }

  /** Plays an action, or throws `IllegalAction`. `seat` is needed only while several seats are active. */
  play(action: ActionOf<G>, seat?: Seat): this {
    if (seat === undefined && this.active.length > 1 && !this.ruleset.realTime) {
      throw new IllegalAction('seat-needed', 'Several seats are active: use play(action, seat), or tick().');
    }
    return this.#append(this.seek().play(seat ?? this.active[0], action));
  }

  /** Plays a simultaneous step, with one input for each seat. `null` is no input. */
  tick(inputs?: Inputs<ActionOf<G> | undefined>): this {
    return this.#append(this.seek().tick(inputs));
  }

  /** Seats passed as an array forfeit simultaneously, and share a rank. */
  forfeit(seat: Seat | readonly Seat[], reason = 'resigned'): this {
    return this.#append(this.seek().forfeit(seat, reason));
  }

  /** Ends the match with no winner. */
  stop(reason = 'agreed-draw'): this {
    return this.#append(this.seek().stop(reason));
  }

  /** Moves one step back. A no-op at step 0. */
  undo(): this {
    return this.#moveTo(this.#node.parent ?? this.#node, this.#tip);
  }

  /** Reapplies one undone step, with the same draws. A no-op if there is none. */
  redo(): this {
    return this.#moveTo(findAncestor(this.#tip, this.step + 1), this.#tip);
  }

  at(step: number): this {
    if (!Number.isInteger(step) || step < 0 || step > this.length) {
      throw new GridplayError(
        'no-such-step',
        `There is no step ${quoteValue(step)}: they run from 0 to ${this.length}.`,
      );
    }
    return this.#moveTo(findAncestor(this.#tip, step), this.#tip);
  }

  /** Returns the match up to this step as plain JSON. */
  toRecord(): MatchRecord<G> {
    const { game, options, seats, names, outcome } = this;
    const { setupDraws } = this.#context.history;
    const steps = collectSteps(this.#node);
    return createRecord({
      game: game.id,
      gameVersion: game.version,
      options,
      seats,
      names,
      setupDraws,
      steps,
      outcome,
    });
  }

  protected seek(): Simulation<G> {
    return this.#context.history.seek(this.#node);
  }

  protected notifyObservers(): this {
    const { observers, names } = this.#context;
    if (observers.length > 0)
      dispatchEvents(observers, this.events, { game: this.game, names, step: this.step });
    return this;
  }

  #append(step: Step<ActionOf<G>>): this {
    const { history } = this.#context;
    const node = history.append(this.#node, step);
    const next = this.#moveTo(node, node);
    next.#emitted = history.lastEmitted;
    return next.notifyObservers();
  }

  #moveTo(node: HistoryNode<G>, tip: HistoryNode<G>): this {
    const next = this.getSuccessor(this.#context, node, tip);
    next.#node = node;
    next.#tip = tip;
    next.#emitted = undefined;
    next.#state = undefined;
    return next;
  }

  #getLastEmitted(): readonly Emitted<EventOf<G>>[] {
    this.#emitted ??= this.#context.history.getEmitted(this.#node);
    return this.#emitted;
  }
}

/** An immutable match. Each operation returns a new `Match`. */
export class Match<G extends AnyGame = AnyGame> extends MatchCursor<G> {
  static start<G extends AnyGame>(game: G, settings: StartSettings<G> = {}): Match<G> {
    const context = createContext(game, settings);
    return new Match(context, context.history.root, context.history.root).notifyObservers();
  }

  /** Replays and verifies `record`. `settings.random` is used for later steps, starting at draw index 0. */
  static fromRecord<G extends AnyGame>(game: G, record: unknown, settings: PlaySettings<G> = {}): Match<G> {
    const { context, last } = replayRecord(game, record, settings);
    return new Match(context, last, last);
  }

  /**
   * @internal The simulation that all branches share, at the step of `match` and not copied, for a match loop.
   * It is read-only, and valid until the next call on any branch.
   */
  static borrowSimulation<G extends AnyGame>(match: Match<G>): Simulation<G> {
    return match.seek();
  }

  protected override getSuccessor(context: MatchContext<G>, node: HistoryNode<G>, tip: HistoryNode<G>): this {
    return new Match(context, node, tip) as this;
  }
}

/** A mutable match. It has the methods of `Match`, and each operation returns `this`. */
export class Runner<G extends AnyGame = AnyGame> extends MatchCursor<G> {
  readonly #context: MatchContext<G>;

  private constructor(context: MatchContext<G>, node: HistoryNode<G>) {
    super(context, node, node);
    this.#context = context;
  }

  static start<G extends AnyGame>(game: G, settings: StartSettings<G> = {}): Runner<G> {
    const context = createContext(game, settings);
    return new Runner(context, context.history.root).notifyObservers();
  }

  static fromRecord<G extends AnyGame>(game: G, record: unknown, settings: PlaySettings<G> = {}): Runner<G> {
    const { context, last } = replayRecord(game, record, settings);
    return new Runner(context, last);
  }

  /**
   * The simulation at this step, not a copy, for bots and input queues. Callers may read or fork it, but not
   * advance it.
   */
  get simulation(): Simulation<G> {
    return this.seek();
  }

  /** Adds an observer, and returns the function that removes it. */
  observe(observer: Observer<G>): () => void {
    const context = this.#context;
    context.observers = [...context.observers, observer];
    return () => {
      context.observers = context.observers.filter((other) => other !== observer);
    };
  }

  protected override getSuccessor(): this {
    return this;
  }
}

export interface PlaySettings<G extends AnyGame> {
  /** Defaults to `cryptographic`. */
  readonly random?: Random;
  readonly observers?: readonly Observer<G>[];
  /** False disables events. Otherwise collection starts on the first read. */
  readonly events?: boolean;
}

export interface StartSettings<G extends AnyGame> extends PlaySettings<G> {
  readonly options?: InputOf<G>;
  /** Defaults to the length of `names`, or else to the game's default. */
  readonly seats?: number;
  readonly names?: readonly string[];
}

/** The data that all steps and branches of one match share. */
export interface MatchContext<G extends AnyGame> {
  readonly history: History<G>;
  readonly names: readonly string[];
  observers: readonly Observer<G>[];
}

function createContext<G extends AnyGame>(game: G, settings: StartSettings<G>): MatchContext<G> {
  const { options, names, random, events = true, observers = [] } = settings;
  if (names && !(Array.isArray(names) && names.every((name) => typeof name === 'string'))) {
    throw new InvalidOptions(`"names" must be a list of strings, not ${quoteValue(names)}.`);
  }
  const ruleset = getRuleset(game, options, settings.seats ?? (names?.length || undefined));
  requireEffectiveOptions(game, ruleset.options);
  if (names && names.length > ruleset.seats) {
    throw new InvalidOptions(`There are ${names.length} names for ${ruleset.seats} seats.`);
  }
  return {
    history: new History(Simulation.start(ruleset, { random }), events),
    names: Object.freeze(allSeats(ruleset.seats).map((seat) => names?.[seat] ?? `Player ${seat + 1}`)),
    observers: [...observers],
  };
}

/** Replays a record with full validation. Throws `InvalidRecord` with the failing step and the cause. */
function replayRecord<G extends AnyGame>(
  game: G,
  value: unknown,
  { random, events = true, observers = [] }: PlaySettings<G>,
): { context: MatchContext<G>; last: HistoryNode<G> } {
  const record = parseRecord(value);
  const ruleset = getRecordRuleset(game, record);
  let history: History<G>;
  let last: HistoryNode<G> | undefined;
  try {
    history = new History(Simulation.start(ruleset, { random }, record.setupDraws), events);
    last = history.root;
    for (const step of record.steps) last = history.append(last, history.seek(last).apply(parseStep(step)));
  } catch (error) {
    throw toInvalidRecord(error, last ? last.index + 1 : 0);
  }
  if (record.outcome && !isJsonEqual(record.outcome, last.outcome)) {
    const actual = last.outcome ? `end in ${JSON.stringify(last.outcome)}` : 'leave the match unfinished';
    throw new InvalidRecord(
      'wrong-outcome',
      `The steps ${actual}, which is not the outcome recorded.`,
      last.index,
    );
  }
  return { context: { history, names: Object.freeze([...record.names]), observers: [...observers] }, last };
}
