import type { Animal, Piece } from './animals.ts';
import type { Board, Side, Square } from './board.ts';

/** A piece, and the square that it stands on. */
export interface Placed extends Piece {
  readonly square: Square;
}

export interface Departure extends Piece {
  readonly from: Square;
  readonly board: Board;
}

export interface Entry extends Piece {
  readonly from: Square;
  readonly to: Square;
}

export interface Capture extends Entry {
  readonly victim: Animal;
}

/** A move that every other rule allows, with the position before it. */
export interface Situation extends Entry {
  readonly victim: Animal | undefined;
  readonly board: Board;
  pieceAt(square: Square | undefined): Piece | undefined;
  pieces(side: Side): Placed[];
}

/** One way to reach a square. */
export interface Route {
  /** A route to `undefined`, which is off the board, is ignored. */
  readonly to: Square | undefined;
  /** Intermediate squares. Each must be empty, and the animal must be allowed to enter it. */
  readonly through?: readonly Square[];
  /** Squares that are jumped over. Each must be empty. */
  readonly over?: readonly Square[];
  /** True if only enemy pieces block the route. */
  readonly passesFriends?: boolean;
}

/** A rule that can reject a move, with the code and message of the refusal. */
export interface Restriction<Move> {
  readonly code: string;
  readonly message: string | ((move: Move) => string);
  allows(move: Move): boolean;
}

export interface Movement {
  routes(departure: Departure): readonly Route[];
}

/** Exempts the matching moves from the standard rules. A variant's own restrictions still apply. */
export interface Exception<Move> {
  when(move: Move): boolean;
}

export type MovementRule = Movement & { readonly kind: 'movement' };
export type EntryRule = Restriction<Entry> & { readonly kind: 'entry' };
export type CaptureRule = Restriction<Capture> & { readonly kind: 'capture' };
export type PositionRule = Restriction<Situation> & { readonly kind: 'position' };
export type EntryException = Exception<Entry> & { readonly kind: 'entry-exception' };
export type CaptureException = Exception<Capture> & { readonly kind: 'capture-exception' };
export type Rule = MovementRule | EntryRule | CaptureRule | PositionRule | EntryException | CaptureException;

/** Adds routes. It is called once per piece and square, and compiled. */
export function movementRule(rule: Movement): MovementRule {
  return { ...rule, kind: 'movement' };
}

/** Forbids entry to squares. It is called once per move, and compiled. */
export function entryRule(rule: Restriction<Entry>): EntryRule {
  return { ...rule, kind: 'entry' };
}

/** Forbids captures. It is called once per move and victim, and compiled. */
export function captureRule(rule: Restriction<Capture>): CaptureRule {
  return { ...rule, kind: 'capture' };
}

/**
 * Forbids moves based on the whole position. It is called for every generated move, including those in a
 * search.
 */
export function positionRule(rule: Restriction<Situation>): PositionRule {
  return { ...rule, kind: 'position' };
}

export function entryException(rule: Exception<Entry>): EntryException {
  return { ...rule, kind: 'entry-exception' };
}

export function captureException(rule: Exception<Capture>): CaptureException {
  return { ...rule, kind: 'capture-exception' };
}

export function filterByKind<Kind extends Rule['kind']>(
  rules: readonly Rule[],
  kind: Kind,
): Extract<Rule, { kind: Kind }>[] {
  return rules.filter((rule): rule is Extract<Rule, { kind: Kind }> => rule.kind === kind);
}
