import type { Effects, Seat } from './rules.ts';

export interface TurnOrder {
  /** -1 reverses the turn order. */
  readonly direction?: 1 | -1;
  /** Returns true for a seat to skip. */
  readonly skip?: (seat: Seat) => boolean;
}

/** Returns the next seat in turn order, or `seat` itself if every other seat is skipped. */
export function nextSeat(seat: Seat, seats: number, { direction = 1, skip }: TurnOrder = {}): Seat {
  for (let distance = 1; distance < seats; distance++) {
    const next = (seat + direction * distance + seats) % seats;
    if (!skip?.(next)) return next;
  }
  return seat;
}

/** Returns the seats whose entry in `bySeat` satisfies `predicate`. */
export function seatsWhere<T>(bySeat: readonly T[], predicate: (entry: T, seat: Seat) => boolean): Seat[] {
  return bySeat.flatMap((entry, seat) => (predicate(entry, seat) ? [seat] : []));
}

/** The rules of one phase of a match. */
export interface Phase<State, Action, Event = never> {
  active(state: State): Seat | readonly Seat[];
  actions(state: State, seat: Seat): readonly Action[];
  play(draft: State, seat: Seat, action: Action, fx: Effects<Event>): void;
}

/**
 * Returns `active`, `actions` and `play` rules that dispatch on `state.phase`. `play` changes phase by setting
 * that field.
 */
export function inPhases<State extends { phase: string }, Action, Event = never>(
  phases: Readonly<Record<State['phase'], Phase<State, Action, Event>>>,
): Phase<State, Action, Event> {
  const getCurrentPhase = ({ phase }: State): Phase<State, Action, Event> => {
    if (Object.hasOwn(phases, phase)) return phases[phase as State['phase']];
    throw new Error(`There is no phase "${phase}", only ${Object.keys(phases).join(', ')}.`);
  };
  return {
    active: (state) => getCurrentPhase(state).active(state),
    actions: (state, seat) => getCurrentPhase(state).actions(state, seat),
    play: (draft, seat, action, fx) => getCurrentPhase(draft).play(draft, seat, action, fx),
  };
}

/** The type of `fx.draw`: returns a random integer from 0 to `bound - 1`. */
export type Draw = (bound: number) => number;

/** Returns a uniformly shuffled copy of `items` (Fisher-Yates). */
export function shuffled<T>(items: readonly T[], draw: Draw): T[] {
  const result = [...items];
  for (let index = result.length - 1; index > 0; index--) {
    const swapIndex = draw(index + 1);
    [result[index], result[swapIndex]] = [result[swapIndex], result[index]];
  }
  return result;
}

export function pick<T>(items: readonly T[], draw: Draw): T {
  if (items.length === 0) throw new RangeError('"items" is empty: nothing to pick.');
  return items[draw(items.length)];
}

/** Removes cards from the front of `deck` and deals them round-robin. Without `cardsPerHand` it deals them all. */
export function deal<T>(deck: T[], handCount: number, cardsPerHand?: number): T[][] {
  const count = cardsPerHand === undefined ? deck.length : handCount * cardsPerHand;
  if (count > deck.length) throw new RangeError(`Cannot deal ${count} cards from a deck of ${deck.length}.`);
  const dealt = deck.splice(0, count);
  return Array.from({ length: handCount }, (_, hand) =>
    dealt.filter((_card, index) => index % handCount === hand),
  );
}
