import type { Board } from '../../board.ts';
import { type Cell, NO_CELL, STEP_X, STEP_Y } from '../../geometry.ts';

/**
 * A cell of an 11 by 11 grid, encoded as `y * 11 + x`. The lowest bit is its checkerboard colour, which every step
 * flips. A bitboard is four 32-bit words, low and high for each colour, so a step operates on only two words.
 */
export type Square = number;

export const GRID_SIDE = 11;
export const BITBOARD_WORDS = 4;
/** The result of a step off the grid. No bitboard contains it. */
const OUTSIDE = 127;

export function getWordIndex(square: Square): number {
  return ((square & 1) << 1) | (square >> 6);
}

export function getBitMask(square: Square): number {
  return 1 << (square >> 1);
}

export function toSquare(cell: Cell, { width }: Board): Square {
  return Math.floor(cell / width) * GRID_SIDE + (cell % width);
}

export function createBitboard(isMember: (x: number, y: number) => boolean): Int32Array {
  const set = new Int32Array(BITBOARD_WORDS);
  for (let square = 0; square < GRID_SIDE * GRID_SIDE; square++) {
    if (isMember(square % GRID_SIDE, Math.floor(square / GRID_SIDE)))
      set[getWordIndex(square)] |= getBitMask(square);
  }
  return set;
}

/** Four entries per square: the neighbour for each heading. */
export const NEIGHBOURS = Uint8Array.from({ length: GRID_SIDE * GRID_SIDE * 4 }, (_, index) => {
  const x = ((index >> 2) % GRID_SIDE) + STEP_X[index & 3];
  const y = Math.floor((index >> 2) / GRID_SIDE) + STEP_Y[index & 3];
  return Math.min(x, y) < 0 || Math.max(x, y) >= GRID_SIDE ? OUTSIDE : y * GRID_SIDE + x;
});

/** Whether `board` is at most 11 by 11, and has no portal, inner wall or passable edge. */
export function fitsBitboard(board: Board): boolean {
  const { width, height, cellCount, closedCells } = board;
  if (width > GRID_SIDE || height > GRID_SIDE || closedCells.size > 0) return false;
  for (let link = 0; link < cellCount * 4; link++) {
    const square = NEIGHBOURS[toSquare(link >> 2, board) * 4 + (link & 3)];
    const isOffBoard = square % GRID_SIDE >= width || square >= height * GRID_SIDE;
    if (isOffBoard && board.getNeighbour(link >> 2, link & 3) !== NO_CELL) return false;
  }
  return true;
}

export function getSquareDistance(from: Square, to: Square): number {
  return (
    Math.abs((from % GRID_SIDE) - (to % GRID_SIDE)) +
    Math.abs(((from / GRID_SIDE) | 0) - ((to / GRID_SIDE) | 0))
  );
}

/** The population count of two words. */
export function countBits(low: number, high: number): number {
  const a = (low - ((low >>> 1) & 0x55555555)) | 0;
  const b = (high - ((high >>> 1) & 0x55555555)) | 0;
  const nibbleCounts =
    ((a & 0x33333333) + ((a >>> 2) & 0x33333333) + (b & 0x33333333) + ((b >>> 2) & 0x33333333)) | 0;
  return Math.imul((nibbleCounts & 0x0f0f0f0f) + ((nibbleCounts >>> 4) & 0x0f0f0f0f), 0x01010101) >>> 24;
}
