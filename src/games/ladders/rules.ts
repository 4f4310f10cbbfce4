import {
  type Effects,
  type Game,
  InvalidOptions,
  type Result,
  type Rules,
  ranksBy,
  type Seat,
} from '../../core/index.ts';
import { type Board, compileBoard } from './board.ts';
import { Reachability } from './reachability.ts';
import {
  countPlayersInPlay,
  createInitialState,
  findStalemate,
  isDeadlocked,
  isInPlay,
  passTurn,
  rollDice,
  type StepChange,
} from './state.ts';
import type { LaddersEvent, LaddersInput, LaddersOptions, LaddersState } from './types.ts';

export const ACTIONS = ['roll'] as const;

export type LaddersAction = (typeof ACTIONS)[number];

export type LaddersGame = Game<LaddersInput, LaddersOptions, LaddersState, LaddersAction, LaddersEvent>;

export type LaddersRules = Rules<LaddersState, LaddersAction, LaddersEvent> & {
  play(draft: LaddersState, seat: Seat, action: LaddersAction, fx: Effects<LaddersEvent>): void;
};

export function laddersRules(options: LaddersOptions, seats: number): LaddersRules {
  const board = compileBoard(options);
  const reach = new Reachability(board);
  if (options.bump && isDeadlocked(board, createInitialState(board, seats))) {
    throw new InvalidOptions(
      `The last cell, ${options.cells}, cannot be reached: ${seats} pieces would bump each other for ever.`,
    );
  }
  return {
    setup: () => createInitialState(board, seats),
    active: (state) => state.turn,
    actions: () => ACTIONS,
    play: (draft, _seat, _action, fx) => updateStalemate(board, draft, rollDice(board, reach, draft, fx), fx),
    forfeit(draft, seat, fx) {
      if (!isInPlay(draft, seat)) return;
      const { round } = draft;
      draft.left.push(seat);
      fx.emit({ type: 'leave', seat });
      if (draft.turn === seat) passTurn(draft);
      updateStalemate(board, draft, { lostContender: true, newRound: draft.round > round }, fx);
    },
    outcome: (state) =>
      isDecided(options, state) || state.stalemate ? buildResult(options, state) : undefined,
    scores: (state) => state.positions,
  };
}

function updateStalemate(
  board: Board,
  draft: LaddersState,
  change: StepChange,
  fx: Effects<LaddersEvent>,
): void {
  if (isDecided(board.options, draft)) return;
  draft.stalemate = findStalemate(board, draft, change);
  if (draft.stalemate) fx.emit({ type: 'stalemate', reason: draft.stalemate });
}

/** Whether all ranks that the options require are determined. */
function isDecided({ playOn }: LaddersOptions, state: LaddersState): boolean {
  if (state.finished.length > 0 && !playOn) return true;
  return countPlayersInPlay(state) < Math.min(2, state.positions.length);
}

/** First those who finished, in order; then the others by position; then those who left, the earliest last. */
function buildResult({ cells }: LaddersOptions, state: LaddersState): Result {
  const { positions, finished, left, stalemate } = state;
  const sortKeys = positions.map((position, seat) => {
    if (finished.includes(seat)) return cells + positions.length - finished.indexOf(seat);
    return left.includes(seat) ? left.indexOf(seat) - positions.length : position;
  });
  const ranks = ranksBy(sortKeys);
  const first = ranks.indexOf(1);
  const isWon = finished.length > 0 || (stalemate === null && isInPlay(state, first));
  return { ranks, winners: isWon ? [first] : [], reason: stalemate ?? 'finished' };
}
