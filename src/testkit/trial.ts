import {
  type AnyGame,
  type Draw,
  getForfeitingSeats,
  type InputOf,
  Match,
  pick,
  type Ruleset,
  type Seat,
  type Step,
} from '../core/index.ts';
import { isJsonEqual } from '../core/json.ts';
import {
  checkHistory,
  checkPosition,
  checkSecrets,
  type Observation,
  observeMatch,
  type SecretSettings,
  UnlistedActionCheck,
  Violation,
} from './invariants.ts';

export interface CheckSettings<G extends AnyGame> extends SecretSettings<G> {
  readonly options?: InputOf<G>;
  readonly seats?: number;
  /** Defaults to 10. */
  readonly playouts?: number;
  /** The number of steps of each playout to check against every invariant. Defaults to 200. */
  readonly maxSteps?: number;
  /** Random play must end within this many steps. Defaults to 50,000, or to no limit if `maxSteps` is set. */
  readonly endsWithin?: number;
  readonly seed?: number | string;
  /** With `enforceActionList: false`: `actions` lists only some legal actions, so others may be accepted. */
  readonly partialActionList?: boolean;
}

/** The result of one playout, complete or not. */
export interface Trial {
  /** Undefined if the setup failed. */
  readonly match: Match | undefined;
  readonly setupDraws: readonly number[];
  /** If the last step threw, it is listed here but is absent from `match`. */
  readonly steps: readonly Step[];
  readonly violation?: Violation;
}

/** Runs playouts of one game, and checks the invariants on each. */
export class TrialRunner {
  /** The number of positions and actions checked: a machine-independent measure of time. */
  operationCount = 0;
  readonly #game: AnyGame;
  readonly #settings: CheckSettings<AnyGame>;
  readonly #unlistedActions: UnlistedActionCheck | undefined;

  constructor(game: AnyGame, settings: CheckSettings<AnyGame>) {
    this.#game = game;
    this.#settings = settings;
    if (game.enforceActionList === false)
      this.#unlistedActions = new UnlistedActionCheck(settings.partialActionList);
  }

  /**
   * Plays the steps that `getNextStep` returns. Draws come from `setup` and each step's `draws`, and then from
   * `draw`.
   */
  run(draw: Draw, getNextStep: (match: Match) => Step | undefined, setup: readonly number[] = []): Trial {
    const steps: Step[] = [];
    const setupDraws: number[] = [];
    let plannedDraws = setup;
    let actualDraws = setupDraws;
    const random = {
      draw(bound: number): number {
        const result =
          actualDraws.length < plannedDraws.length ? plannedDraws[actualDraws.length] % bound : draw(bound);
        actualDraws.push(result);
        return result;
      },
    };
    const { options, seats } = this.#settings;
    const startMatch = (): Match => Match.start(this.#game, { options, seats, random });
    let match: Match | undefined;
    let violation: Violation | undefined;
    try {
      match = startMatch();
      const observations: Observation[] = [];
      for (;;) {
        observations.push(observeMatch(match));
        this.operationCount += 1 + match.actions().length;
        checkPosition(match, steps.flatMap(getForfeitingSeats));
        this.#unlistedActions?.check(match);
        checkSecrets(match, this.#settings);
        const step = match.outcome ? undefined : getNextStep(match);
        if (!step) break;
        [plannedDraws, actualDraws] = [step.draws ?? [], []];
        steps.push({ ...step, draws: actualDraws });
        match = playStep(match, step);
      }
      [plannedDraws, actualDraws] = [setupDraws, []];
      checkHistory(match, observations, startMatch());
    } catch (error) {
      violation = Violation.from(error);
    }
    return { match, setupDraws, steps: steps.map(omitEmptyDraws), violation };
  }
}

function playStep(match: Match, step: Step): Match {
  if ('action' in step) return match.play(step.action, step.seat);
  if ('inputs' in step) return match.tick(step.inputs);
  return 'forfeit' in step ? match.forfeit(step.forfeit, step.reason) : match.stop(step.stop);
}

export function omitEmptyDraws({ draws, ...step }: Step): Step {
  return draws?.length ? { ...step, draws } : step;
}

/** What a `Match` and a `Simulation` have in common. */
interface Position {
  readonly ruleset: Ruleset;
  readonly active: readonly Seat[];
  actions(seat: Seat): readonly unknown[];
}

export function pickRandomStep(position: Position, draw: Draw): Step {
  if (position.ruleset.realTime) {
    const seats = { length: position.ruleset.seats };
    return { inputs: Array.from(seats, (_, seat) => pick([null, ...position.actions(seat)], draw)) };
  }
  const seat = pick(position.active, draw);
  return { seat, action: pick(position.actions(seat), draw) };
}

/** Yields every legal next step. A generator, because a tick with many seats has exponentially many. */
export function* generateSteps(match: Match): Generator<Step> {
  if (match.ruleset.realTime) for (const inputs of generateInputs(match, match.seats)) yield { inputs };
  else for (const seat of match.active) for (const action of match.actions(seat)) yield { seat, action };
}

/** Adapts a step from another playout to `match`, by assigning its action to a seat for which it is legal. */
export function adaptStep(match: Match, step: Step): Step | undefined {
  const isLegal = (seat: Seat, expected: unknown): boolean =>
    match.actions(seat).some((action) => isJsonEqual(action, expected));
  if ('inputs' in step) {
    return { ...step, inputs: step.inputs.map((input, seat) => (isLegal(seat, input) ? input : null)) };
  }
  if (!('action' in step)) return step;
  const seat = [step.seat, ...match.active].find((candidate) => isLegal(candidate, step.action));
  return seat === undefined ? undefined : { ...step, seat };
}

function* generateInputs(match: Match, seats: number): Generator<unknown[]> {
  if (seats === 0) {
    yield [];
    return;
  }
  const seatInputs = [null, ...match.actions(seats - 1)];
  for (const earlier of generateInputs(match, seats - 1))
    for (const input of seatInputs) yield [...earlier, input];
}
