/*
 * The learned score is a sum of weights (terms) for each piece and each pair of pieces. This file defines the
 * weight indices, for both the engine and the trainer.
 *
 * Positions are rotated so that White is to move, and a position shares its weights with its mirror image.
 */

import type { PresetName } from '../../flags.ts';

/** The presets that the weights were trained for. None has a capture that removes both pieces. */
export const LEARNED_PRESETS: readonly PresetName[] = [
  'chinese',
  'tiger-horizontal',
  'tiger-vertical',
  'leiden',
  'codingame',
  'katago-3',
  'cothu-vn',
];

const WIDTH = 7;
const HEIGHT = 9;
export const SQUARES = WIDTH * HEIGHT;
export const PIECES = 16;
export const ROWS = PIECES * SQUARES;

const HALF_WIDTH = 4;
const HALF_BOARD = HALF_WIDTH * HEIGHT;
const OFFSETS = WIDTH * (2 * HEIGHT - 1);
const PAIRS = (PIECES * (PIECES - 1)) / 2;
const RAT = 0;
const ELEPHANT = 7;
/** A pair is both White, both Black, or enemies where neither, the White or the Black piece is stronger. */
const RELATIONS = 5;

// The offset of each table in the weight vector.
/** Scales the handwritten den race score by `weight / RACE_UNIT`. */
export const RACE_TERM = 0;
export const RACE_UNIT = 32;
const SQUARE_TERMS = 1;
const SQUARE_BY_PRESET = SQUARE_TERMS + PIECES * HALF_BOARD;
const SQUARE_BY_PAIR = SQUARE_BY_PRESET + LEARNED_PRESETS.length * PIECES * HALF_BOARD;
const OFFSET_BY_PAIR = SQUARE_BY_PAIR + PIECES * PIECES * HALF_BOARD;
const OFFSET_BY_RELATION = OFFSET_BY_PAIR + PAIRS * OFFSETS;
const SQUARES_BY_RELATION = OFFSET_BY_RELATION + RELATIONS * OFFSETS;
export const TERM_COUNT = SQUARES_BY_RELATION + RELATIONS * HALF_BOARD * SQUARES;

export const TERMS_PER_PAIR = 5;

/** Returns `row` with the colors swapped and the board rotated by 180°. */
export function rotateRow(row: number): number {
  return (((row / SQUARES) | 0) ^ 1) * SQUARES + SQUARES - 1 - (row % SQUARES);
}

export function listPieceTerms(preset: number, row: number): number[] {
  const index = ((row / SQUARES) | 0) * HALF_BOARD + getHalfBoardIndex(row % SQUARES);
  return [SQUARE_TERMS + index, SQUARE_BY_PRESET + preset * PIECES * HALF_BOARD + index];
}

/**
 * Calls `visit` for every pair with `piece < other`. The `terms` buffer is reused, and has `TERMS_PER_PAIR`
 * indices for each `square * SQUARES + otherSquare`.
 */
export function forEachPair(visit: (piece: number, other: number, terms: Int32Array) => void): void {
  const terms = new Int32Array(SQUARES * SQUARES * TERMS_PER_PAIR);
  const fillSlot = (slot: number, start: number, indices: Int32Array): void => {
    for (let pairIndex = 0; pairIndex < indices.length; pairIndex++)
      terms[pairIndex * TERMS_PER_PAIR + slot] = start + indices[pairIndex];
  };
  const halves = [mapSquarePairs(getHalfBoardIndex), mapSquarePairs((_, other) => getHalfBoardIndex(other))];
  const [offsets, squarePairs] = [getOffsetIndex, getSquarePairIndex].map((index) => [
    mapSquarePairs(index),
    mapSquarePairs((square, other) => index(other, square)),
  ]);
  for (let piece = 0, pair = 0; piece < PIECES; piece++) {
    for (let other = piece + 1; other < PIECES; other++, pair++) {
      const relation = getRelation(piece, other);
      const whiteFirst = Number((piece & 1) > (other & 1));
      fillSlot(0, SQUARE_BY_PAIR + (piece * PIECES + other) * HALF_BOARD, halves[0]);
      fillSlot(1, SQUARE_BY_PAIR + (other * PIECES + piece) * HALF_BOARD, halves[1]);
      fillSlot(2, OFFSET_BY_PAIR + pair * OFFSETS, offsets[0]);
      fillSlot(3, OFFSET_BY_RELATION + relation * OFFSETS, offsets[whiteFirst]);
      fillSlot(4, SQUARES_BY_RELATION + relation * HALF_BOARD * SQUARES, squarePairs[whiteFirst]);
      visit(piece, other, terms);
    }
  }
}

function getRelation(weaker: number, stronger: number): number {
  if ((weaker & 1) === (stronger & 1)) return weaker & 1;
  if (weaker >> 1 === stronger >> 1) return 2;
  return 3 + ((weaker >> 1 === RAT && stronger >> 1 === ELEPHANT ? weaker : stronger) & 1);
}

function mapSquarePairs(index: (square: number, other: number) => number): Int32Array {
  return new Int32Array(SQUARES * SQUARES).map((_, pairIndex) =>
    index((pairIndex / SQUARES) | 0, pairIndex % SQUARES),
  );
}

function getOffsetIndex(square: number, other: number): number {
  const ranks = getRank(square) - getRank(other) + HEIGHT - 1;
  return ranks * WIDTH + Math.abs((square % WIDTH) - (other % WIDTH));
}

function getSquarePairIndex(square: number, other: number): number {
  const isMirrored =
    mirrorSquare(square) === square ? mirrorSquare(other) < other : mirrorSquare(square) < square;
  return getHalfBoardIndex(square) * SQUARES + (isMirrored ? mirrorSquare(other) : other);
}

/** Returns the index of `square`, or of its mirror image, in the left half of the board. */
function getHalfBoardIndex(square: number): number {
  return getRank(square) * HALF_WIDTH + (Math.min(square, mirrorSquare(square)) % WIDTH);
}

function mirrorSquare(square: number): number {
  return square + WIDTH - 1 - 2 * (square % WIDTH);
}

function getRank(square: number): number {
  return (square / WIDTH) | 0;
}
