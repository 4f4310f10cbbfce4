import { isLoss, isWin } from './score.ts';

/** Bound flags of an entry's score. Both bits together mean an exact score. */
export const LOWER_BOUND = 1;
export const UPPER_BOUND = 2;
export const NO_ENTRY = -1;

// An entry is four numbers: the key's low half, the best move, the score, and depth, bound and age together.
const ENTRY_BITS = 2;
const MOVE = 1;
const SCORE = 2;
const DETAILS = 3;
const DEPTH_SHIFT = 2;
const AGE_SHIFT = 10;
/** A result replaces an entry of the current search that is at most this many plies deeper. */
const DEPTH_SLACK = 3;

/** Caches search results by position. The key's high half is the index, and its low half verifies the entry. */
export class TranspositionTable {
  readonly #entries: Int32Array;
  readonly #mask: number;
  #age = 0;

  constructor(bits: number) {
    this.#entries = new Int32Array(1 << (bits + ENTRY_BITS));
    this.#mask = (1 << bits) - 1;
  }

  clear(): void {
    this.#entries.fill(0);
  }

  startSearch(): void {
    this.#age = (this.#age + 1) & 0xffff;
  }

  findEntry(low: number, high: number): number {
    const entry = (high & this.#mask) << ENTRY_BITS;
    return this.#entries[entry] === low ? entry : NO_ENTRY;
  }

  getMove(entry: number): number {
    return this.#entries[entry | MOVE];
  }

  /** A forced result is stored relative to the entry's position, and returned relative to the root. */
  getScore(entry: number, ply: number): number {
    return adjustWinDistance(this.#entries[entry | SCORE], -ply);
  }

  getDepth(entry: number): number {
    return (this.#entries[entry | DETAILS] >> DEPTH_SHIFT) & 0xff;
  }

  getBound(entry: number): number {
    return this.#entries[entry | DETAILS] & (LOWER_BOUND | UPPER_BOUND);
  }

  storeEntry(
    low: number,
    high: number,
    move: number,
    score: number,
    depth: number,
    bound: number,
    ply: number,
  ): void {
    const entries = this.#entries;
    const entry = (high & this.#mask) << ENTRY_BITS;
    const isCurrent = entries[entry | DETAILS] >> AGE_SHIFT === this.#age;
    if (isCurrent && this.getDepth(entry) > depth + DEPTH_SLACK) return;
    if (move !== 0 || entries[entry] !== low) entries[entry | MOVE] = move;
    entries[entry] = low;
    entries[entry | SCORE] = adjustWinDistance(score, ply);
    entries[entry | DETAILS] = (this.#age << AGE_SHIFT) | (depth << DEPTH_SHIFT) | bound;
  }
}

function adjustWinDistance(score: number, plies: number): number {
  if (isWin(score)) return score + plies;
  return isLoss(score) ? score - plies : score;
}
