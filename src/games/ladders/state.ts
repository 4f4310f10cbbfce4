import type { Effects, Seat } from '../../core/index.ts';
import { type Board, FACES, getPossibleThrows, type Throw, toThrow } from './board.ts';
import { type Move, movePiece } from './move.ts';
import type { Reachability } from './reachability.ts';
import type { LaddersEvent, LaddersOptions, LaddersState, Leg, Stalemate } from './types.ts';

export function createInitialState({ options: { start } }: Board, seats: number): LaddersState {
  return {
    positions: new Array(seats).fill(start),
    turn: 0,
    round: 1,
    dice: [],
    turnStart: start,
    sixes: 0,
    finished: [],
    left: [],
    stuck: new Array(seats).fill(false),
    stalemate: null,
  };
}

export function isInPlay({ finished, left }: LaddersState, seat: Seat): boolean {
  return !finished.includes(seat) && !left.includes(seat);
}

export function countPlayersInPlay({ positions, finished, left }: LaddersState): number {
  return positions.length - finished.length - left.length;
}

/** Moves the active piece, bumps any piece on its final cell, and passes the turn unless it throws again. */
function applyThrow(
  board: Board,
  draft: LaddersState,
  thrown: Throw,
  path?: Leg[],
): { moved: Move; bumped: Seat | undefined } {
  const { cells, start, bump } = board.options;
  const { positions, turn, turnStart, sixes } = draft;
  const moved = movePiece(board, { cell: positions[turn], turnStart, sixes }, thrown, path);
  const bumped = bump && moved.cell !== start ? findOpponentAt(draft, moved.cell) : undefined;
  if (bumped !== undefined) positions[bumped] = start;
  positions[turn] = moved.cell;
  draft.sixes = moved.sixes;
  if (moved.cell === cells) draft.finished.push(turn);
  if (!moved.again) passTurn(draft);
  return { moved, bumped };
}

export function passTurn(draft: LaddersState): void {
  if (countPlayersInPlay(draft) === 0) return;
  do {
    draft.turn = (draft.turn + 1) % draft.positions.length;
    if (draft.turn === 0) draft.round++;
  } while (!isInPlay(draft, draft.turn));
  draft.turnStart = draft.positions[draft.turn];
  draft.sixes = 0;
}

function findOpponentAt(state: LaddersState, cell: number): Seat | undefined {
  for (let seat = 0; seat < state.positions.length; seat++) {
    if (state.positions[seat] === cell && seat !== state.turn && isInPlay(state, seat)) return seat;
  }
  return undefined;
}

/** Rolls for the active seat, applies the throw to `draft` and emits the events. */
export function rollDice(
  board: Board,
  reach: Reachability,
  draft: LaddersState,
  fx: Effects<LaddersEvent>,
): StepChange & { again: boolean } {
  const { options } = board;
  const { turn: seat, round, dice, stuck } = draft;
  const from = draft.positions[seat];
  for (let die = 0; die < options.dice; die++) dice[die] = 1 + fx.draw(FACES);
  const path: Leg[] | undefined = fx.wantsEvents ? [] : undefined;
  const { moved, bumped } = applyThrow(board, draft, toThrow(dice, options.enterOn), path);
  const { cell: to, blocked, again } = moved;
  const finishes = to === options.cells;
  const getsStuck = !stuck[seat] && !reach.canFinish(moved);
  if (getsStuck) stuck[seat] = true;
  if (bumped !== undefined) stuck[bumped] = false;
  if (path) {
    fx.emit({ type: 'throw', seat, dice, from, to, path, blocked, again });
    if (bumped !== undefined) fx.emit({ type: 'bump', seat: bumped, by: seat, from: to, to: options.start });
    if (getsStuck) fx.emit({ type: 'stuck', seat, cell: to });
    if (finishes) fx.emit({ type: 'finish', seat, rank: draft.finished.length });
  }
  return { again, lostContender: getsStuck || finishes, newRound: draft.round > round };
}

const LATE_ROUND = 128;
const MAX_SEARCHED_THROWS = 10_000;

/** Ends matches on boards where finishing is possible but extremely unlikely. */
function getRoundLimit({ cells }: LaddersOptions): number {
  return Math.max(50_000, 10 * cells);
}

/** The changes in a step that determine whether a deadlock search is needed. */
export interface StepChange {
  /** A piece got stuck, finished or left. */
  readonly lostContender: boolean;
  readonly newRound: boolean;
}

export function findStalemate(board: Board, state: LaddersState, change: StepChange): Stalemate | null {
  const { lostContender, newRound } = change;
  const activeCount = countPlayersInPlay(state);
  if (activeCount === 0 || !(lostContender || newRound)) return null;
  const allStuck = state.stuck.every((stuck, seat) => stuck || !isInPlay(state, seat));
  if (board.options.bump && activeCount > 1) {
    // A bump can free a stuck piece, and forced bumps can hold back pieces that are not stuck.
    const isDue = (allStuck && lostContender) || (newRound && isSearchRound(state.round, allStuck));
    if (isDue && isDeadlocked(board, state)) return 'stranded';
  } else if (allStuck) {
    return 'stranded';
  }
  return newRound && state.round > getRoundLimit(board.options) ? 'round-limit' : null;
}

/** From `LATE_ROUND` on, only rounds that are powers of two are searched, so the amortized cost is negligible. */
function isSearchRound(round: number, allStuck: boolean): boolean {
  return round < LATE_ROUND ? allStuck : (round & (round - 1)) === 0;
}

/**
 * Whether an exhaustive search proves that no further player can finish. Returns false after
 * `MAX_SEARCHED_THROWS`.
 */
export function isDeadlocked(board: Board, from: LaddersState): boolean {
  const seen = new Set<string>();
  const stack = [from];
  let remainingThrows = MAX_SEARCHED_THROWS;
  for (let state = stack.pop(); state; state = stack.pop()) {
    for (const thrown of getPossibleThrows(board, state.positions[state.turn])) {
      const next = { ...state, positions: [...state.positions], finished: [...state.finished] };
      applyThrow(board, next, thrown);
      if (next.finished.length > from.finished.length || --remainingThrows === 0) return false;
      const key = `${next.positions} ${next.turn} ${next.sixes} ${next.sixes && next.turnStart}`;
      if (!seen.has(key)) stack.push(next);
      seen.add(key);
    }
  }
  return true;
}
