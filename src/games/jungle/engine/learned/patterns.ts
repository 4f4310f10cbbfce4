import { DEFAULT_FLAGS, type Flags, PRESETS } from '../../flags.ts';
import type { Position } from '../../kernel/position.ts';
import type { Tables } from '../../kernel/tables.ts';
import * as layout from './terms.ts';
import { WEIGHTS } from './weights.ts';

// Module-local copies of imports are faster in V8. See kernel/encoding.ts.
const { forEachPair, LEARNED_PRESETS, RACE_TERM, ROWS, SQUARES, TERMS_PER_PAIR, listPieceTerms, rotateRow } =
  layout;

const HALF_BITS = 16;

/**
 * The learned weights, expanded so that a move updates their sum with two lookups per other piece.
 *
 * A sum packs two 16-bit scores: the low half for White to move, and the high half for Black to move.
 */
export class Patterns {
  readonly raceWeight: number;
  /** Packed scores by row, and by pair of rows. */
  readonly #singles: Int32Array;
  readonly #pairs: Int32Array;

  constructor(weights: Int8Array, preset: number, pairs = buildPairTable(weights)) {
    const getSingleScore = (row: number): number =>
      listPieceTerms(preset, row).reduce((sum, term) => sum + weights[term], 0);
    this.raceWeight = weights[RACE_TERM];
    this.#singles = new Int32Array(ROWS).map(
      (_, row) => getSingleScore(row) + (getSingleScore(rotateRow(row)) << HALF_BITS),
    );
    this.#pairs = pairs;
  }

  computeSum(position: Position): number {
    const rows = listRows(position);
    let sum = 0;
    rows.forEach((row, index) => {
      sum += this.#singles[row];
      for (const other of rows.slice(0, index)) sum += this.#pairs[row * ROWS + other];
    });
    return sum | 0;
  }

  /** Returns the contribution of the piece on `row` to the sum. */
  getContribution({ rows, ends }: Position, row: number): number {
    const pairs = this.#pairs;
    const start = row * ROWS;
    let contribution = this.#singles[row];
    for (let slot = 0, end = ends[0]; slot < end; slot += 2)
      contribution = (contribution + pairs[start + rows[slot]]) | 0;
    for (let slot = 1, end = ends[1]; slot < end; slot += 2)
      contribution = (contribution + pairs[start + rows[slot]]) | 0;
    return contribution;
  }

  /** Returns the change in the sum when a piece moves from `fromRow` to `toRow`. */
  getMoveDelta({ rows, ends }: Position, fromRow: number, toRow: number): number {
    const pairs = this.#pairs;
    let delta = (this.#singles[toRow] - this.#singles[fromRow]) | 0;
    for (let slot = 0, end = ends[0]; slot < end; slot += 2) {
      const start = Math.imul(rows[slot], ROWS);
      delta = (delta + pairs[(start + toRow) | 0] - pairs[(start + fromRow) | 0]) | 0;
    }
    for (let slot = 1, end = ends[1]; slot < end; slot += 2) {
      const start = Math.imul(rows[slot], ROWS);
      delta = (delta + pairs[(start + toRow) | 0] - pairs[(start + fromRow) | 0]) | 0;
    }
    return delta;
  }
}

/** Extracts the score for the side to move from a packed sum. */
export function unpackScore(sum: number, turn: number): number {
  return (turn === 0 ? sum << HALF_BITS : (sum + (1 << (HALF_BITS - 1))) | 0) >> HALF_BITS;
}

const cache = new WeakMap<Tables, Patterns | undefined>();
let bundledWeights: { readonly weights: Int8Array; readonly pairs: Int32Array } | undefined;

/**
 * Returns undefined if the weights were not trained for `position`: other rules, or a side with a duplicate
 * animal.
 */
export function getPatterns(position: Position): Patterns | undefined {
  const { tables, pieces, ends } = position;
  let seenMask = 0;
  for (let slot = 0; slot < pieces.length; slot++) {
    if (slot >= ends[slot & 1]) continue;
    if ((seenMask & (1 << pieces[slot])) !== 0) return undefined;
    seenMask |= 1 << pieces[slot];
  }
  if (!cache.has(tables)) cache.set(tables, loadPatterns(tables));
  return cache.get(tables);
}

export function listRows({ rows, ends }: Position): number[] {
  return [...rows].filter((_, slot) => slot < ends[slot & 1]);
}

function loadPatterns({ variant }: Tables): Patterns | undefined {
  const preset = LEARNED_PRESETS.findIndex((name) =>
    areFlagsEqual(variant.flags, { ...DEFAULT_FLAGS, ...PRESETS[name].flags }),
  );
  if (variant.isCustom || preset < 0) return undefined;
  if (!bundledWeights) {
    const bytes = atob(WEIGHTS);
    const weights = new Int8Array(bytes.length).map((_, term) => bytes.charCodeAt(term));
    bundledWeights = { weights, pairs: buildPairTable(weights) };
  }
  return new Patterns(bundledWeights.weights, preset, bundledWeights.pairs);
}

function areFlagsEqual(flags: Flags, others: Flags): boolean {
  const keys = [...Object.keys(DEFAULT_FLAGS), ...Object.keys(DEFAULT_FLAGS.lionJump)];
  return JSON.stringify(flags, keys) === JSON.stringify(others, keys);
}

function buildPairTable(weights: Int8Array): Int32Array {
  const pairs = new Int32Array(ROWS * ROWS);
  forEachPair((piece, other, terms) => {
    for (let square = 0, termIndex = 0; square < SQUARES; square++) {
      const row = piece * SQUARES + square;
      const rotatedRow = rotateRow(row);
      const lastRotatedRow = rotateRow(other * SQUARES);
      for (let otherSquare = 0; otherSquare < SQUARES; otherSquare++) {
        let points = 0;
        for (const end = termIndex + TERMS_PER_PAIR; termIndex < end; termIndex++)
          points += weights[terms[termIndex]];
        addSymmetricEntry(pairs, row, other * SQUARES + otherSquare, points);
        addSymmetricEntry(pairs, rotatedRow, lastRotatedRow - otherSquare, points << HALF_BITS);
      }
    }
  });
  return pairs;
}

function addSymmetricEntry(pairs: Int32Array, row: number, other: number, points: number): void {
  pairs[row * ROWS + other] += points;
  pairs[other * ROWS + row] += points;
}
