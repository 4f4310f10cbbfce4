import type { Budget, Seat } from '../../../../core/index.ts';
import type { Board } from '../../board.ts';
import type { Heading } from '../../geometry.ts';
import type { SnakeState } from '../../state.ts';
import { SearchBudget } from '../search-budget.ts';
import { fitsBitboard, toSquare } from './bitboard.ts';
import { MIN_SNAKE_LENGTH, OWN, Position } from './position.ts';
import { DuelSearch } from './search.ts';
import { WEIGHTS } from './weights.ts';

const NODES_BETWEEN_CLOCK_READS = 64;

/** A search retains no state between moves, so all matches on a board share its arrays. */
const engines = new WeakMap<Board, { position: Position; search: DuelSearch }>();

/**
 * Whether the duel search applies: two snakes of equal parity, Battlesnake's standard rules, and at most 11 by 11
 * cells.
 */
export function isDuel({ living, food, hazards, safe, config }: SnakeState): boolean {
  const { options, board, foodKinds } = config;
  if (living.length !== 2 || hazards.length > 0 || safe !== null) return false;
  const [firstHead, secondHead] = living.map(({ body }) => toSquare(body.head, board));
  return (
    options.hunger &&
    options.growth === 'next-tick' &&
    options.headOn === 'longer-wins' &&
    (firstHead & 1) === (secondHead & 1) &&
    living.every(({ length, body }) => length >= MIN_SNAKE_LENGTH && length >= body.size) &&
    food.every(({ kind, expires }) => expires === null && foodKinds[kind].growth === 1) &&
    (engines.has(board) || fitsBitboard(board))
  );
}

export function chooseDuelMove(state: SnakeState, seat: Seat, budget: Budget): Heading | undefined {
  const searchBudget = new SearchBudget(budget, NODES_BETWEEN_CLOCK_READS);
  const { board } = state.config;
  let engine = engines.get(board);
  if (!engine) {
    const position = new Position(board);
    engine = { position, search: new DuelSearch(position, WEIGHTS) };
    engines.set(board, engine);
  }
  const exits = engine.position.loadState(state, seat).getExits(OWN);
  const isForced = exits !== 0 && (exits & (exits - 1)) === 0;
  return isForced ? Math.log2(exits) : engine.search.findBestMove(searchBudget);
}
