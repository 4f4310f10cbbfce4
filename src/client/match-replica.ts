import { filterVisibleEvents } from '../core/effects.ts';
import type { ActionOf, AnyGame, EventOf, Outcome, QueuedInput, Seat, Step, ViewOf } from '../core/index.ts';
import { InputQueue } from '../core/input-queue.ts';
import { seeded } from '../core/random.ts';
import { getRuleset } from '../core/ruleset.ts';
import { Simulation } from '../core/simulation.ts';
import { requireChecksum } from '../protocol/brief-options.ts';
import type { Sight, TableFrame } from '../protocol/frames.ts';

const PREDICTION_SETTINGS = { random: seeded(0) };

/** The client's replica of an open match, updated by running the same rules as the server. */
export class MatchReplica<G extends AnyGame> implements Sight {
  readonly simulation: Simulation<G>;
  lastStep: Step<ActionOf<G>> | undefined;
  readonly #seat: Seat | undefined;
  #view: ViewOf<G> | undefined;

  constructor(game: G, { info, setup, checkpoint }: TableFrame, seat?: Seat) {
    const ruleset = getRuleset(game, info.options, info.players.length);
    this.simulation = checkpoint
      ? Simulation.restore(ruleset, checkpoint, { events: true })
      : Simulation.start(ruleset, { events: true }, setup?.[0]);
    if (setup) requireChecksum(this.simulation.checkpoint().state, setup[1]);
    this.#seat = seat;
  }

  get step(): number {
    return this.simulation.step;
  }

  get active(): readonly Seat[] {
    return this.simulation.active;
  }

  get actions(): readonly ActionOf<G>[] {
    return [...this.simulation.actions(this.#seat)];
  }

  get view(): ViewOf<G> {
    this.#view ??= this.simulation.view(this.#seat);
    return this.#view;
  }

  get events(): readonly EventOf<G>[] {
    return filterVisibleEvents(this.simulation.emitted, this.#seat);
  }

  get outcome(): Outcome | undefined {
    return this.simulation.outcome;
  }

  get tickMs(): number | undefined {
    return this.simulation.tickMs;
  }

  apply(step: Step): Step {
    this.lastStep = this.simulation.apply(step);
    this.#view = undefined;
    return step;
  }

  /** Predicts the view at `step`, assuming that this seat's `inputs` arrive in time and the other seats send none. */
  predict(step: number, inputs: readonly QueuedInput<G>[]): ViewOf<G> {
    const seat = this.#seat;
    let prediction = this.simulation.fork(PREDICTION_SETTINGS);
    const queue = new InputQueue<G>(seat ?? 0);
    for (const input of inputs) queue.push(input);
    while (prediction.step < step && !prediction.outcome) {
      const tick = new Array(prediction.ruleset.seats).fill(null);
      const action = queue.take(prediction)?.action;
      if (seat !== undefined && prediction.actions(seat).length > 0) tick[seat] = action;
      prediction = predictTick(prediction, tick, seat);
    }
    return prediction.view(seat);
  }
}

/**
 * Predicts one tick. If another seat would be eliminated without input, which might end the match, assumes that it
 * plays an action that avoids this.
 */
function predictTick<G extends AnyGame>(
  from: Simulation<G>,
  inputs: ActionOf<G>[],
  ownSeat: Seat | undefined,
): Simulation<G> {
  const simulateTick = (candidateInputs: ActionOf<G>[]): Simulation<G> => {
    const next = from.fork(PREDICTION_SETTINGS);
    next.tick(candidateInputs);
    return next;
  };
  let next = simulateTick(inputs);
  for (const seat of from.active) {
    for (const action of seat === ownSeat ? [] : from.actions(seat)) {
      if (next.active.includes(seat)) break;
      const other = simulateTick(inputs.with(seat, action));
      if (other.active.includes(seat)) [next, inputs[seat]] = [other, action];
    }
  }
  return next;
}
