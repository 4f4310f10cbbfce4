import { GridplayError } from '../../../core/index.ts';
import type { Position } from './position.ts';

const MAX_PERFT_DEPTH = 64;

/** Counts the move sequences of exactly `depth` plies. */
export function countPaths(position: Position, depth: number): number {
  if (!Number.isInteger(depth) || depth < 0 || depth > MAX_PERFT_DEPTH) {
    throw new GridplayError('bad-depth', `The depth must be a whole number from 0 to ${MAX_PERFT_DEPTH}.`);
  }
  if (depth === 0) return 1;
  return countLeaves(position, depth, new Int32Array(depth * position.maxMoves), 0);
}

function countLeaves(position: Position, depth: number, moves: Int32Array, start: number): number {
  const end = position.generateMoves(moves, start, 0);
  if (depth === 1) return end - start;
  let paths = 0;
  for (let index = start; index < end; index++) {
    const move = moves[index];
    const undoData = position.makeMove(move);
    paths +=
      depth === 2
        ? position.generateMoves(moves, end, 0) - end
        : countLeaves(position, depth - 1, moves, end);
    position.unmakeMove(move, undoData);
  }
  return paths;
}
