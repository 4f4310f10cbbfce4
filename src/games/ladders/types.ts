import type { Seat } from '../../core/index.ts';

/** A board and its rules, with every default filled in. docs/ladders.md explains each field. */
export interface LaddersOptions {
  readonly cells: number;
  /** `{ from: to }`: a ladder if `to` is higher, a snake if lower. */
  readonly jumps: Readonly<Record<string, number>>;
  /** Which snakes also lead from tail to head: all, none, or those with these heads. */
  readonly twoWay: boolean | readonly number[];
  readonly start: 0 | 1;
  readonly overshoot: 'stay' | 'bounce' | 'pass';
  readonly dice: number;
  readonly six: 'none' | 'again' | 'three-cancel' | 'three-restart';
  readonly chain: boolean;
  readonly enterOn: readonly number[] | null;
  readonly bump: boolean;
  readonly playOn: boolean;
}

export type PresetName = 'classic' | 'quick' | 'sixes' | 'cutthroat';

export interface LaddersInput extends Partial<LaddersOptions> {
  readonly preset?: PresetName;
}

/** The whole state. Nothing in it is secret, so it is also the view. */
export interface LaddersState {
  /** By seat. 0 is off the board. */
  positions: number[];
  /** The seat that throws next. Unspecified once the match is over. */
  turn: Seat;
  /** Counted from 1. */
  round: number;
  /** The faces of the last throw. */
  dice: number[];
  /** The cell on which this turn began, and its count of sixes under a `three-*` rule. */
  turnStart: number;
  sixes: number;
  /** Seats that reached the last cell, in order. */
  finished: Seat[];
  /** Seats that forfeited before finishing, in order. */
  left: Seat[];
  /** By seat: no throws of its own can bring this piece to the last cell. */
  stuck: boolean[];
  stalemate: Stalemate | null;
}

export type LaddersView = Readonly<LaddersState>;

/** Why a match ended with nobody else able to finish. */
export type Stalemate = 'stranded' | 'round-limit';

/**
 * One segment of a piece's path. `walk` and `bounce` pass through every cell; the other kinds go directly to
 * `to`.
 */
export interface Leg {
  readonly kind: 'walk' | 'bounce' | 'ladder' | 'snake' | 'return';
  readonly from: number;
  readonly to: number;
}

/** The reason why a piece did not advance by its throw. */
export type Block = 'entry' | 'overshoot' | 'third-six';

export interface ThrowEvent {
  readonly type: 'throw';
  readonly seat: Seat;
  readonly dice: readonly number[];
  readonly from: number;
  readonly to: number;
  /** Leads from `from` to `to`. Empty when the piece stays put. */
  readonly path: readonly Leg[];
  readonly blocked: Block | null;
  /** The same seat throws next, in the same turn. */
  readonly again: boolean;
}

export type LaddersEvent =
  | ThrowEvent
  | {
      readonly type: 'bump';
      readonly seat: Seat;
      readonly by: Seat;
      readonly from: number;
      readonly to: number;
    }
  | { readonly type: 'stuck'; readonly seat: Seat; readonly cell: number }
  | { readonly type: 'finish'; readonly seat: Seat; readonly rank: number }
  | { readonly type: 'leave'; readonly seat: Seat }
  | { readonly type: 'stalemate'; readonly reason: Stalemate };
