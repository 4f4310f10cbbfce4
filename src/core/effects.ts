import { GridplayError } from './errors.ts';
import { quoteValue, toFrozenCopy } from './json.ts';
import { MAX_DRAW_BOUND, type Random } from './random.ts';
import type { Effects, Seat } from './rules.ts';

export interface Emitted<Event> {
  readonly event: Event;
  /** Undefined for a public event. */
  readonly audience: readonly Seat[] | undefined;
}

export const EMPTY_ARRAY: readonly never[] = Object.freeze([]);

/** Returns the events that are visible to `seat`, or to a spectator if `seat` is undefined. */
export function filterVisibleEvents<Event>(
  emitted: readonly Emitted<Event>[],
  seat: Seat | undefined,
): Event[] {
  return emitted
    .filter(({ audience }) => !audience || (seat !== undefined && audience.includes(seat)))
    .map(({ event }) => event);
}

/** Collects the random draws and the events of one step. During a replay, draws are read from the log. */
export class StepEffects<Event> implements Effects<Event> {
  wantsEvents: boolean;
  random: Random;
  drawIndex = 0;
  emitted: Emitted<Event>[] | undefined;
  #draws: number[] | undefined;
  #loggedDraws: readonly number[] | undefined;

  constructor(random: Random, wantsEvents: boolean) {
    this.random = random;
    this.wantsEvents = wantsEvents;
  }

  begin(loggedDraws: readonly number[] | undefined): void {
    this.#loggedDraws = loggedDraws;
    this.#draws = undefined;
    this.emitted = undefined;
  }

  /** Returns the step's draws, if any. Throws if a replay left logged draws unused. */
  end(): readonly number[] | undefined {
    const drawCount = this.#draws?.length ?? 0;
    if (this.#loggedDraws && this.#loggedDraws.length !== drawCount) {
      throw createDrawError(
        `The log holds ${this.#loggedDraws.length} random results, but the rules drew ${drawCount}.`,
      );
    }
    return this.#draws;
  }

  // Arrow functions, so that a rule can destructure `{ draw, emit }` or pass `fx.draw` to a helper.
  readonly draw = (bound: number): number => {
    if (!Number.isInteger(bound) || bound < 1 || bound > MAX_DRAW_BOUND) {
      throw new RangeError(`"bound" must be an integer from 1 to 2^32, not ${bound}.`);
    }
    const result = this.#loggedDraws
      ? this.#readLoggedDraw(this.#loggedDraws)
      : this.random.draw(bound, this.drawIndex++);
    if (!Number.isInteger(result) || result < 0 || result >= bound) {
      throw createDrawError(
        `The random result ${quoteValue(result)} is not a whole number from 0 to ${bound - 1}.`,
      );
    }
    if (this.#draws) this.#draws.push(result);
    else this.#draws = [result];
    return result;
  };

  readonly emit = (event: Event, audience?: readonly Seat[]): void => {
    if (!this.wantsEvents) return;
    // Copy the event, because it may reference the state, which later steps mutate.
    const emitted = { event: toFrozenCopy(event), audience: audience && [...audience] };
    if (this.emitted) this.emitted.push(emitted);
    else this.emitted = [emitted];
  };

  #readLoggedDraw(loggedDraws: readonly number[]): number {
    const drawCount = this.#draws?.length ?? 0;
    if (drawCount < loggedDraws.length) return loggedDraws[drawCount];
    throw createDrawError(`The log holds ${loggedDraws.length} random results, but the rules drew more.`);
  }
}

function createDrawError(message: string): GridplayError {
  return new GridplayError('bad-draws', message);
}
