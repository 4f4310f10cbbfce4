import type { Chain, SparseRows } from './chain.ts';

/** A run of sixes is followed until its relative probability falls below this value. */
const MIN_RUN_PROBABILITY = 1e-15;
const TURNS_BETWEEN_SWEEPS = 16;

/** The probability distribution of a single piece over the live cells, advanced one turn at a time. */
export class PositionDistribution {
  probabilities: Float64Array;
  /** Every probability outside the cells `low` to `high` is 0. */
  low: number;
  high: number;
  /** The probabilities of finishing and of getting stuck in the most recent turn. */
  finished = 0;
  trapped = 0;
  /** The accumulated cost in work units, which is independent of the machine. */
  work = 0;
  readonly #chain: Chain;
  readonly #threshold: number;
  readonly #transition: TransitionOperator;
  readonly #exitCells: number[] = [];
  /** The lowest cell that a move from this cell or above leads to, and the highest from this cell or below. */
  readonly #lowestFrom: Int32Array;
  readonly #highestFrom: Int32Array;
  #nextBuffer: Float64Array;
  #turn = 0;

  /** Probabilities below `threshold` are set to 0, so that only the occupied part of a long board is processed. */
  constructor(chain: Chain, threshold: number) {
    const { size, start, turns, finishes, traps } = chain;
    this.#chain = chain;
    this.#threshold = threshold;
    this.#transition = new TransitionOperator(chain);
    this.probabilities = new Float64Array(size);
    this.#nextBuffer = new Float64Array(size);
    this.probabilities[start] = 1;
    this.low = this.high = start;
    for (let cell = 0; cell < size; cell++) if (finishes[cell] + traps[cell] > 0) this.#exitCells.push(cell);
    [this.#lowestFrom, this.#highestFrom] = computeTargetBounds(turns, size);
  }

  /** Advances one turn, and adds the expected throws from each cell to `departures`. */
  advanceTurn(departures?: Float64Array): void {
    const { finishes, traps, extras } = this.#chain;
    const { probabilities } = this;
    if (extras.size > 0) this.#addExtraThrows();
    this.finished = this.trapped = 0;
    for (const cell of this.#exitCells) {
      this.finished += probabilities[cell] * finishes[cell];
      this.trapped += probabilities[cell] * traps[cell];
    }
    if (departures)
      for (let cell = this.low; cell <= this.high; cell++) departures[cell] += probabilities[cell];
    const next = this.#nextBuffer;
    let low = this.#lowestFrom[this.low];
    let high = this.#highestFrom[this.high];
    this.work += this.#transition.applyTurn(probabilities, next, low, high) + this.#exitCells.length;
    probabilities.fill(0, this.low, this.high + 1);
    while (low < high && next[low] < this.#threshold) next[low++] = 0;
    while (low < high && next[high] < this.#threshold) next[high--] = 0;
    if (++this.#turn % TURNS_BETWEEN_SWEEPS === 0) zeroBelowThreshold(this.#threshold, next, low, high);
    [this.probabilities, this.#nextBuffer, this.low, this.high] = [next, probabilities, low, high];
  }

  /**
   * One ascending pass. A six that leads to a lower cell is followed immediately, until it leads above the
   * current cell.
   */
  #addExtraThrows(): void {
    const { starts, columns, values } = this.#chain.extras;
    const { probabilities } = this;
    let low = this.low;
    let high = this.high;
    for (let cell = low; cell <= high; cell++) {
      let probability = probabilities[cell];
      const minProbability = Math.max(this.#threshold, probability * MIN_RUN_PROBABILITY);
      for (
        let current = cell;
        current <= cell && probability > minProbability && starts[current] < starts[current + 1];
      ) {
        probability *= values[starts[current]];
        current = columns[starts[current]];
        probabilities[current] += probability;
        if (current > high) high = current;
        if (current < low) low = current;
      }
    }
    this.work += 3 * (high - low);
    this.low = low;
    this.high = high;
  }
}

function zeroBelowThreshold(threshold: number, probabilities: Float64Array, low: number, high: number): void {
  for (let cell = low; cell <= high; cell++) if (probabilities[cell] < threshold) probabilities[cell] = 0;
}

function computeTargetBounds({ starts, columns }: SparseRows, size: number): [Int32Array, Int32Array] {
  const lowest = new Int32Array(size);
  const highest = new Int32Array(size);
  for (let cell = 0, high = 0; cell < size; cell++) {
    for (let entry = starts[cell]; entry < starts[cell + 1]; entry++) high = Math.max(high, columns[entry]);
    highest[cell] = Math.max(high, cell);
  }
  for (let cell = size - 1, low = size; cell >= 0; cell--) {
    for (let entry = starts[cell]; entry < starts[cell + 1]; entry++) low = Math.min(low, columns[entry]);
    lowest[cell] = Math.min(low, cell);
  }
  return [lowest, highest];
}

const TAPS = 6;
/** An entry of a sparse row costs about as much as a cell of one stencil pass. */
const ROW_OVERHEAD = 2;

/**
 * Applies one turn's transitions to a probability vector. Most cells have the same incoming transitions as on
 * an empty board, so a sliding stencil computes them, several times faster than the matrix. The other cells are
 * then recomputed from the matrix.
 */
class TransitionOperator {
  readonly #rows: SparseRows;
  readonly #minDistance: number;
  /** The probabilities of moving `#minDistance`, `#minDistance + 1`, … cells, padded to a multiple of `TAPS`. */
  readonly #stencil: Float64Array;
  /** The cells for which the stencil is incorrect, and by cell the count of such cells below it. */
  readonly #irregular: Int32Array;
  readonly #irregularBelow: Int32Array;

  constructor({ size, live, turns, plainMoves }: Chain) {
    const rows = turns.transpose();
    const minDistance = plainMoves.findIndex((chance) => chance > 0);
    this.#rows = rows;
    this.#minDistance = minDistance;
    this.#stencil = new Float64Array(TAPS * Math.ceil((plainMoves.length - minDistance) / TAPS));
    this.#stencil.set(plainMoves.slice(minDistance));
    this.#irregularBelow = new Int32Array(size + 1);
    const isRegular = (cell: number): boolean => {
      let entry = rows.starts[cell];
      for (let from = cell - plainMoves.length + 1; from <= cell; from++) {
        if (!live[from] || plainMoves[cell - from] === 0) continue;
        if (rows.columns[entry] !== from || rows.values[entry++] !== plainMoves[cell - from]) return false;
      }
      return entry === rows.starts[cell + 1];
    };
    const irregular: number[] = [];
    for (let cell = 0; cell < size; cell++) {
      if (cell < minDistance + this.#stencil.length || !isRegular(cell)) irregular.push(cell);
      this.#irregularBelow[cell + 1] = irregular.length;
    }
    this.#irregular = Int32Array.from(irregular);
  }

  /** Writes the cells `low` to `high` of `next`, which must be 0. Returns the cost in work units. */
  applyTurn(probabilities: Float64Array, next: Float64Array, low: number, high: number): number {
    const rows = this.#rows;
    const stencil = this.#stencil;
    const irregular = this.#irregular;
    const first = Math.max(low, this.#minDistance + stencil.length);
    let work = 0;
    for (let tap = 0; tap < stencil.length && first <= high; tap += TAPS) {
      applyStencil(stencil, tap, this.#minDistance + tap, probabilities, next, first, high);
      work += high - first;
    }
    for (let index = this.#irregularBelow[low], end = this.#irregularBelow[high + 1]; index < end; index++) {
      const cell = irregular[index];
      next[cell] = rows.dotRow(cell, probabilities);
      work += ROW_OVERHEAD + rows.starts[cell + 1] - rows.starts[cell];
    }
    return work;
  }
}

/** Applies six taps of the stencil. The six inputs are held in local variables, so a cell costs one array read. */
function applyStencil(
  stencil: Float64Array,
  tap: number,
  distance: number,
  probabilities: Float64Array,
  next: Float64Array,
  first: number,
  last: number,
): void {
  const w0 = stencil[tap];
  const w1 = stencil[tap + 1];
  const w2 = stencil[tap + 2];
  const w3 = stencil[tap + 3];
  const w4 = stencil[tap + 4];
  const w5 = stencil[tap + 5];
  let s1 = probabilities[first - distance - 1];
  let s2 = probabilities[first - distance - 2];
  let s3 = probabilities[first - distance - 3];
  let s4 = probabilities[first - distance - 4];
  let s5 = probabilities[first - distance - 5];
  for (let cell = first; cell <= last; cell++) {
    const s0 = probabilities[cell - distance];
    next[cell] += w0 * s0 + w1 * s1 + w2 * s2 + (w3 * s3 + w4 * s4 + w5 * s5);
    s5 = s4;
    s4 = s3;
    s3 = s2;
    s2 = s1;
    s1 = s0;
  }
}
