import { validateAction } from './action-validation.ts';
import { EMPTY_ARRAY, type Emitted, StepEffects } from './effects.ts';
import { IllegalAction } from './errors.ts';
import type {
  ActionOf,
  AnyGame,
  Checkpoint,
  EventOf,
  Ruleset,
  Simulation as SimulationInterface,
  SimulationSettings,
  SnapshotOf,
  StateOf,
  ViewOf,
} from './game.ts';
import { deepCopy, type Json, quoteValue, toFrozenCopy } from './json.ts';
import { allSeats, buildOutcome, type Outcome, shareRanks } from './outcome.ts';
import { cryptographic } from './random.ts';
import type { Inputs, Result, Seat } from './rules.ts';
import type { ForfeitStep, Step } from './step.ts';

/** The interface is in game.ts, because a game's bots receive a simulation of that game. */
export type Simulation<G extends AnyGame = AnyGame> = SimulationInterface<G>;

const singleSeatArrays: { frozen: readonly Seat[]; plain: readonly Seat[] }[] = [];

/** The only code that runs a game's rules. The interface documents the public members. */
class RulesSimulation<G extends AnyGame> implements Simulation<G> {
  readonly ruleset: Ruleset<G>;
  readonly effects: StepEffects<EventOf<G>>;
  state!: StateOf<G>;
  step = 0;
  active: readonly Seat[] = EMPTY_ARRAY;
  forfeited: readonly Seat[] = EMPTY_ARRAY;
  outcome: Outcome | undefined;
  setupDraws: readonly number[] = EMPTY_ARRAY;
  isBroken = false;
  /** An unfrozen copy of `active`, because V8 reads a frozen array several times more slowly. */
  #activeSeats: readonly Seat[] = [];
  #forfeitGroups: Checkpoint['forfeitGroups'];

  private constructor(ruleset: Ruleset<G>, { random = cryptographic, events = false }: SimulationSettings) {
    this.ruleset = ruleset;
    this.effects = new StepEffects(random, events);
  }

  static start<G extends AnyGame>(
    ruleset: Ruleset<G>,
    settings: SimulationSettings = {},
    draws?: readonly number[],
  ): Simulation<G> {
    const simulation = new RulesSimulation(ruleset, settings);
    simulation.effects.begin(draws);
    const state = ruleset.rules.setup(simulation.effects);
    // Copy a plain state, because it may reference the options or a constant that all matches would share.
    simulation.state = ruleset.rules.snapshot ? state : deepCopy(state);
    simulation.setupDraws = simulation.effects.end() ?? EMPTY_ARRAY;
    simulation.#updateStatus(ruleset.rules.outcome(simulation.state));
    return simulation;
  }

  static restore<G extends AnyGame>(
    ruleset: Ruleset<G>,
    checkpoint: Checkpoint<SnapshotOf<G>>,
    settings: SimulationSettings = {},
  ): Simulation<G> {
    const simulation = new RulesSimulation(ruleset, settings);
    const snapshot = deepCopy(checkpoint.state);
    simulation.state = ruleset.rules.restore ? ruleset.rules.restore(snapshot) : snapshot;
    simulation.step = checkpoint.step;
    simulation.forfeited = toFrozenCopy(checkpoint.forfeited);
    simulation.#forfeitGroups = toFrozenCopy(checkpoint.forfeitGroups);
    if (checkpoint.outcome) simulation.outcome = toFrozenCopy(checkpoint.outcome);
    else simulation.#updateStatus(undefined);
    return simulation;
  }

  get emitted(): readonly Emitted<EventOf<G>>[] {
    return this.effects.emitted ?? EMPTY_ARRAY;
  }

  get tickMs(): number | undefined {
    return this.ruleset.rules.tickMs?.(this.state);
  }

  getTurnId(): Json | undefined {
    return deepCopy(this.ruleset.rules.getTurnId?.(this.state));
  }

  actions(seat: Seat | undefined): readonly ActionOf<G>[] {
    return seat !== undefined && this.#isActive(seat)
      ? this.ruleset.rules.actions(this.state, seat)
      : EMPTY_ARRAY;
  }

  view(seat?: Seat): ViewOf<G> {
    const { rules } = this.ruleset;
    if (seat !== undefined) this.#requireSeat(seat);
    return toFrozenCopy(rules.view ? rules.view(this.state, seat) : this.readSnapshot());
  }

  readSnapshot(): SnapshotOf<G> {
    const { rules } = this.ruleset;
    return rules.snapshot ? rules.snapshot(this.state) : this.state;
  }

  checkpoint(): Checkpoint<SnapshotOf<G>> {
    return this.#buildCheckpoint(toFrozenCopy(this.readSnapshot()));
  }

  fork(settings?: SimulationSettings): Simulation<G> {
    return RulesSimulation.restore(this.ruleset, this.#buildCheckpoint(this.readSnapshot()), settings);
  }

  validateAction(seat: Seat, action: unknown): ActionOf<G> {
    if (!this.#isActive(seat)) {
      this.#requireRunning();
      this.#requireSeat(seat);
      throw new IllegalAction('not-your-turn', 'It is not your turn.');
    }
    return validateAction(this.ruleset, this.state, seat, action);
  }

  play(seat: Seat, action: ActionOf<G>): Step<ActionOf<G>> {
    return this.#runStep(this.#buildPlayStep(seat, action), undefined);
  }

  tick(inputs?: Inputs<ActionOf<G> | undefined>): Step<ActionOf<G>> {
    return this.#runStep(this.#buildTickStep(inputs ?? new Array(this.ruleset.seats)), undefined);
  }

  forfeit(seat: Seat | readonly Seat[], reason: string): Step<ActionOf<G>> {
    return this.#runStep(this.#buildForfeitStep(seat, reason), undefined);
  }

  stop(reason: string): Step<ActionOf<G>> {
    return this.#runStep(this.#buildStopStep(reason), undefined);
  }

  apply(step: Step): Step<ActionOf<G>> {
    const draws = step.draws ?? EMPTY_ARRAY;
    if ('action' in step) return this.#runStep(this.#buildPlayStep(step.seat, step.action), draws);
    if ('inputs' in step) return this.#runStep(this.#buildTickStep(step.inputs), draws);
    if ('forfeit' in step) return this.#runStep(this.#buildForfeitStep(step.forfeit, step.reason), draws);
    return this.#runStep(this.#buildStopStep(step.stop), draws);
  }

  #buildPlayStep(seat: Seat, input: unknown): Step<ActionOf<G>> {
    const action = this.validateAction(seat, input);
    if (!this.ruleset.realTime) return { seat, action };
    if (this.active.length > 1) {
      throw new IllegalAction(
        'tick-needed',
        'Several seats move at once here: use tick(), with an input for each.',
      );
    }
    const inputs = new Array(this.ruleset.seats).fill(null);
    inputs[seat] = action;
    return { inputs };
  }

  #buildTickStep(requested: readonly unknown[]): Step<ActionOf<G>> {
    const { seats, realTime } = this.ruleset;
    this.#requireRunning();
    if (!Array.isArray(requested) || requested.length !== seats) {
      throw new IllegalAction(
        'bad-inputs',
        `A tick takes a list of ${seats} inputs, not ${quoteValue(requested)}.`,
      );
    }
    const inputs = new Array(seats);
    for (let seat = 0; seat < seats; seat++) {
      const input = requested[seat];
      const hasNoInput = input === null || input === undefined || (realTime && !this.#isActive(seat));
      inputs[seat] = hasNoInput ? null : this.validateAction(seat, input);
    }
    if (!realTime && inputs.every((input) => input === null)) {
      throw new IllegalAction('bad-inputs', 'In a turn-based game a tick needs at least one action.');
    }
    return { inputs };
  }

  #buildForfeitStep(requested: ForfeitStep['forfeit'], reason: string): Step<never> {
    this.#requireRunning();
    const seats = Array.isArray(requested) ? [...new Set(requested)] : [requested];
    if (seats.length === 0) throw new IllegalAction('no-such-seat', 'A forfeit needs at least one seat.');
    for (const seat of seats) {
      this.#requireSeat(seat);
      if (this.forfeited.includes(seat))
        throw new IllegalAction('already-out', 'This seat has already left the match.');
    }
    return { forfeit: seats.length === 1 ? seats[0] : seats, reason };
  }

  #buildStopStep(reason: string): Step<never> {
    this.#requireRunning();
    return { stop: reason };
  }

  #runStep(step: Step<ActionOf<G>>, loggedDraws: readonly number[] | undefined): Step<ActionOf<G>> {
    if (this.isBroken) throw new Error(`The state is invalid: a rule threw after step ${this.step}.`);
    this.isBroken = true;
    this.effects.begin(loggedDraws);
    const result = this.#applyRules(step);
    const draws = this.effects.end();
    if (draws) step.draws = draws;
    this.step++;
    this.#updateStatus(result);
    this.isBroken = false;
    return step;
  }

  #applyRules(step: Step<ActionOf<G>>): Result | undefined {
    const { rules } = this.ruleset;
    if ('action' in step) rules.play?.(this.state, step.seat, deepCopy(step.action), this.effects);
    else if ('forfeit' in step) return this.#applyForfeit([step.forfeit].flat(), step.reason);
    else if ('stop' in step) return { reason: step.stop };
    // Copy the inputs for a plain state, which may retain and mutate them. The logged step must not change.
    else if (rules.tick)
      rules.tick(this.state, rules.snapshot ? step.inputs : deepCopy(step.inputs), this.effects);
    else return this.#playInSeatOrder(step.inputs);
    return rules.outcome(this.state);
  }

  #playInSeatOrder(inputs: Inputs<ActionOf<G>>): Result | undefined {
    let result: Result | undefined;
    inputs.forEach((input, seat) => {
      if (input === null) return;
      // An earlier seat's action may have made this one illegal.
      result = this.#applyRules({ seat, action: this.validateAction(seat, input) });
      this.#updateStatus(result);
    });
    return result;
  }

  #applyForfeit(group: readonly Seat[], reason: string): Result | undefined {
    const { rules, seats } = this.ruleset;
    this.forfeited = Object.freeze([...this.forfeited, ...group]);
    if (group.length > 1) this.#forfeitGroups = toFrozenCopy([...(this.#forfeitGroups ?? []), group]);
    if (!rules.forfeit) return { winners: allSeats(seats).filter((seat) => !group.includes(seat)), reason };
    for (const seat of group) {
      rules.forfeit(this.state, seat, this.effects);
      // No rule runs on a match that is over.
      const result = rules.outcome(this.state);
      if (result) return { ...result, reason };
    }
    return undefined;
  }

  #updateStatus(result: Result | undefined): void {
    const { rules, seats } = this.ruleset;
    if (result) {
      const scores = rules.scores?.(this.state);
      this.outcome = buildOutcome(result, seats, scores);
      if (this.#forfeitGroups)
        this.outcome = buildOutcome(shareRanks(this.outcome, this.#forfeitGroups), seats, scores);
      this.active = EMPTY_ARRAY;
      this.#activeSeats = [];
      return;
    }
    const active = rules.active(this.state);
    if (typeof active === 'number') {
      singleSeatArrays[active] ??= { frozen: Object.freeze([active]), plain: [active] };
      this.active = singleSeatArrays[active].frozen;
      this.#activeSeats = singleSeatArrays[active].plain;
    } else if (!areSeatsEqual(active, this.#activeSeats)) {
      this.active = Object.freeze([...active]);
      this.#activeSeats = [...active];
    }
  }

  #isActive(seat: Seat): boolean {
    const seats = this.#activeSeats;
    for (let index = 0; index < seats.length; index++) if (seats[index] === seat) return true;
    return false;
  }

  #buildCheckpoint(state: SnapshotOf<G>): Checkpoint<SnapshotOf<G>> {
    const checkpoint = { step: this.step, state, forfeited: this.forfeited, outcome: this.outcome };
    return this.#forfeitGroups ? { ...checkpoint, forfeitGroups: this.#forfeitGroups } : checkpoint;
  }

  #requireRunning(): void {
    if (this.outcome) throw new IllegalAction('match-over', 'The match is over.');
  }

  #requireSeat(seat: Seat): void {
    if (Number.isInteger(seat) && seat >= 0 && seat < this.ruleset.seats) return;
    throw new IllegalAction('no-such-seat', `There is no seat ${quoteValue(seat)} in this match.`);
  }
}

/** `start` sets up a new match, or replays a logged setup from its `draws`. `restore` resumes from a checkpoint. */
export const Simulation: Pick<typeof RulesSimulation, 'start' | 'restore'> = RulesSimulation;

function areSeatsEqual(a: readonly Seat[], b: readonly Seat[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
