import type { ActionOf, AnyGame } from './game.ts';
import type { Seat } from './rules.ts';
import type { Simulation } from './simulation.ts';

export interface QueuedInput<G extends AnyGame> {
  readonly action: ActionOf<G>;
  /** The earliest step at which to apply it. */
  readonly step?: number;
}

const MAX_QUEUE_LENGTH = 4;

/** A FIFO queue of one seat's inputs in a real-time game. Each tick consumes one input. */
export class InputQueue<G extends AnyGame = AnyGame, Input extends QueuedInput<G> = QueuedInput<G>> {
  readonly #seat: Seat;
  readonly #inputs: Input[] = [];

  constructor(seat: Seat) {
    this.#seat = seat;
  }

  get pending(): readonly Input[] {
    return this.#inputs;
  }

  /** Returns false, and drops the input, when the queue is full. */
  push(input: Input): boolean {
    if (this.#inputs.length >= MAX_QUEUE_LENGTH) return false;
    this.#inputs.push(input);
    return true;
  }

  /** Dequeues the input for the next tick, if one is due. An idle input is skipped if another is due after it. */
  take(simulation: Simulation<G>, onSkip?: (input: Input) => void): Input | undefined {
    const { rules } = simulation.ruleset;
    while (this.#hasDueInput(simulation)) {
      const input = this.#inputs.shift() as Input;
      if (!this.#hasDueInput(simulation) || !rules.isIdle?.(simulation.state, this.#seat, input.action))
        return input;
      onSkip?.(input);
    }
    return undefined;
  }

  /** Empties the queue, and returns the removed inputs. */
  clear(): Input[] {
    return this.#inputs.splice(0);
  }

  #hasDueInput(simulation: Simulation<G>): boolean {
    return this.#inputs.length > 0 && (this.#inputs[0].step ?? 0) <= simulation.step + 1;
  }
}
