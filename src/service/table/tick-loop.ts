import {
  type AnyGame,
  allSeats,
  InputQueue,
  type QueuedInput,
  type Seat,
  type Simulation,
} from '../../core/index.ts';
import { TickTimer } from '../../local/tick-timer.ts';
import { refuse } from '../errors.ts';
import type { RequestContext } from '../request-context.ts';

export interface TickInput extends QueuedInput<AnyGame> {
  /** Absent for a bot's input. */
  readonly context?: RequestContext;
  /** Whether the step that holds the input acknowledges it, so that its sender needs no reply. */
  readonly isAcknowledgedByStep?: boolean;
}

/** First ticks are aligned to a grid, so that tables share wake-ups and commits. Many tables use several phases. */
const PHASE_MS = 20;
const PHASE_COUNT = 5;
const TABLES_PER_PHASE = 200;
const MAX_STEPS_AHEAD = 30;

/** The tick schedule and the input queues of a real-time match. */
export class TickLoop {
  readonly timer = new TickTimer();
  readonly #queues: InputQueue<AnyGame, TickInput>[];
  readonly #phaseMs: number;

  /** `tableIndex` counts a node's tables from 0. */
  constructor(seatCount: number, tableIndex: number) {
    this.#queues = allSeats(seatCount).map((seat) => new InputQueue(seat));
    this.#phaseMs = Math.floor(tableIndex / TABLES_PER_PHASE) * PHASE_MS;
  }

  get isPaused(): boolean {
    return this.timer.dueAt === undefined;
  }

  /** Counts down to the first point of the grid from `earliest` on. */
  start(earliest: number): void {
    const periodMs = PHASE_COUNT * PHASE_MS;
    this.timer.start(Math.ceil((earliest - this.#phaseMs) / periodMs) * periodMs + this.#phaseMs);
  }

  enqueue(simulation: Simulation, seat: Seat, input: TickInput): void {
    if ((input.step ?? 0) > simulation.step + MAX_STEPS_AHEAD) {
      refuse('too-early', `An input can be meant for at most ${MAX_STEPS_AHEAD} ticks ahead.`);
    }
    if (!this.#queues[seat].push(input))
      refuse('too-many-inputs', 'Too many inputs are waiting for their tick.');
  }

  hasInput(seat: Seat): boolean {
    return this.#queues[seat].pending.length > 0;
  }

  /** Removes each seat's input for the next tick. `onSkip` gets the idle inputs that are passed over. */
  takeInputs(simulation: Simulation, onSkip: (input: TickInput) => void): (TickInput | undefined)[] {
    return this.#queues.map((queue) => queue.take(simulation, onSkip));
  }

  /** Removes and returns the inputs of every seat that is not in `active`. */
  dropInputs(active: readonly Seat[]): TickInput[] {
    return this.#queues.flatMap((queue, seat) => (active.includes(seat) ? [] : queue.clear()));
  }
}
