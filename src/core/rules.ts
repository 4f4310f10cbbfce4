import type { Refusal } from './errors.ts';
import type { Json } from './json.ts';

/** A player's index in a match, from 0. */
export type Seat = number;

/** One input for each seat. `null` is no input. */
export type Inputs<Action> = readonly (Action | null)[];

/** The side effects that a rule may have besides mutating its draft. */
export interface Effects<Event = never> {
  /** Returns a random integer from 0 to `bound - 1`. The result is logged. */
  draw(bound: number): number;
  /** Emits `event` to everyone, or only to the seats in `audience`. */
  emit(event: Event, audience?: readonly Seat[]): void;
  /** False when events are not collected, so that a performance-critical rule can skip building them. */
  readonly wantsEvents: boolean;
}

/** The rules of one game for one set of options. Only `draft` arguments may be mutated. */
export type Rules<State, Action, Event = never, View = State, Snapshot = State> = SharedRules<
  State,
  Action,
  Event,
  View,
  Snapshot
> &
  (TurnRules<State, Action, Event> | TickRules<State, Action, Event>);

/** Returns its argument. Inside a `rules` function, it lets TypeScript infer the state from `setup`. */
export function defineRules<State, const Action, Event = never, Snapshot = State, View = Snapshot>(
  rules: Rules<State, Action, Event, View, Snapshot>,
): Rules<State, Action, Event, View, Snapshot> {
  return rules;
}

interface SharedRules<State, Action, Event, View, Snapshot> {
  setup(fx: Effects<Event>): State;
  /** Returns the seat or seats that may act. Not called after the match ends. */
  active(state: State): Seat | readonly Seat[];
  /** The legal actions of an active seat. */
  actions(state: State, seat: Seat): readonly Action[];
  /** Returns the reason if `action` is illegal. An action that it accepts must still be listed by `actions`. */
  check?(state: State, seat: Seat, action: Action): Refusal | undefined;
  outcome(state: State): Result | undefined;
  /** Each seat's score. Without it a winner scores 1 and the others 0. */
  scores?(state: State): readonly number[];
  /** Removes a seat so that the others continue. Without it a forfeit ends the match, and the others win. */
  forfeit?(draft: State, seat: Seat, fx: Effects<Event>): void;
  /** Returns the data visible to `seat`, or to a spectator if `seat` is undefined. Defaults to the snapshot. */
  view?(state: State, seat: Seat | undefined): View;
  /** Serializes a state that contains sets, typed arrays or class instances to plain data. */
  snapshot?(state: State): Snapshot;
  /** The inverse of `snapshot`. It receives a copy, which it may retain and mutate. */
  restore?(snapshot: Snapshot): State;
}

/** Each action is a step. Several seats may be active at once, and then act in any order. */
interface TurnRules<State, Action, Event> {
  play(draft: State, seat: Seat, action: Action, fx: Effects<Event>): void;
  /**
   * Identifies the current decision. A server refuses as `stale` an action that was sent before the value changed.
   * Without it, the decision changes when another seat becomes active.
   */
  getTurnId?(state: State): Json | undefined;
  tick?: undefined;
  tickMs?: undefined;
  isIdle?: undefined;
}

/** Real-time rules: a timer triggers each step, which takes one input from every active seat. */
interface TickRules<State, Action, Event> {
  tick(draft: State, inputs: Inputs<Action>, fx: Effects<Event>): void;
  /** Milliseconds until the next tick. */
  tickMs(state: State): number;
  /** Whether `action` is equivalent to no input. If so, the next queued input replaces it. */
  isIdle?(state: State, seat: Seat, action: Action): boolean;
  play?: undefined;
  getTurnId?: undefined;
}

/** The return value of the `outcome` rule for a finished match. With neither `winners` nor `ranks`, it is a draw. */
export interface Result {
  readonly reason: string;
  readonly winners?: readonly Seat[];
  readonly ranks?: readonly number[];
}
