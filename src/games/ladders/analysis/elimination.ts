import { type Chain, SparseRows } from './chain.ts';

/**
 * The LU factors of the chain's equations, eliminated from the last cell down. Row `size - 1 - cell` of `above`
 * holds a cell's coefficients on higher cells, and the same row of `below` those on lower cells after
 * elimination.
 */
interface Factors {
  readonly above: SparseRows;
  readonly below: SparseRows;
  readonly pivots: Float64Array;
}

/** Smaller probabilities are treated as 0, to avoid slow denormal arithmetic. */
export const NEGLIGIBLE = 1e-300;

const MAX_OPERATIONS = 1.5e8;
const MAX_ENTRIES = 16e6;

/**
 * Grassmann-Taksar-Heyman elimination: each pivot is the sum of the outgoing probabilities. It has no
 * subtraction, so it stays accurate for games of 10^50 turns. Returns undefined if fill-in from long jumps
 * exceeds `MAX_OPERATIONS` or `MAX_ENTRIES`.
 */
export function factorizeChain({ size, live, turns, extras, finishes, traps }: Chain): Factors | undefined {
  const above = new SparseRows(size);
  const below = new SparseRows(size);
  const pivots = new Float64Array(size).fill(1);
  const exits = new Float64Array(size);
  const denseRow = new Float64Array(size);
  const touchedBy = new Int32Array(size).fill(-1);
  const touched = new Int32Array(size);
  let touchedCount = 0;
  let operations = 0;
  let cell = size - 1;
  let highest = 0;

  const addRow = ({ starts, columns, values }: SparseRows, row: number, factor: number): void => {
    const end = starts[row + 1];
    for (let entry = starts[row]; entry < end; entry++) {
      const column = columns[entry];
      denseRow[column] += factor * values[entry];
      if (touchedBy[column] === cell) continue;
      touchedBy[column] = cell;
      if (column < cell) touched[touchedCount++] = column;
      else if (column > highest) highest = column;
    }
    operations += end - starts[row];
  };

  const eliminateCell = (): void => {
    highest = cell;
    touchedCount = 0;
    addRow(turns, cell, 1);
    addRow(extras, cell, 1);
    let exit = finishes[cell] + traps[cell];
    operations += highest - cell;
    for (let higher = highest; higher > cell; higher--) {
      const factor = denseRow[higher];
      denseRow[higher] = 0;
      if (factor < NEGLIGIBLE) continue;
      above.push(higher, factor);
      exit += factor * exits[higher];
      addRow(below, size - 1 - higher, factor);
    }
    denseRow[cell] = 0;
    let pivot = exit;
    for (let index = 0; index < touchedCount; index++) pivot += denseRow[touched[index]];
    pivots[cell] = Math.max(pivot, NEGLIGIBLE);
    exits[cell] = exit / pivots[cell];
    for (let index = 0; index < touchedCount; index++) {
      const lower = touched[index];
      if (denseRow[lower] >= NEGLIGIBLE) below.push(lower, denseRow[lower] / pivot);
      denseRow[lower] = 0;
    }
  };

  for (; cell >= 0; cell--) {
    if (live[cell]) eliminateCell();
    above.endRow();
    below.endRow();
    if (operations > MAX_OPERATIONS || below.size > MAX_ENTRIES) return undefined;
  }
  return { above, below, pivots };
}

/** By starting cell, the expected total of `rewards` over all the cells that a piece throws from. */
function solveExpectedTotals({ above, below, pivots }: Factors, rewards: Float64Array): Float64Array {
  const last = pivots.length - 1;
  const totals = new Float64Array(pivots.length);
  for (let cell = last; cell >= 0; cell--) {
    totals[cell] = (rewards[cell] + above.dotRow(last - cell, totals)) / pivots[cell];
  }
  for (let cell = 0; cell <= last; cell++) totals[cell] += below.dotRow(last - cell, totals);
  return totals;
}

/** Returns the expected number of throws from each cell for a piece that begins on `start`. */
export function solveDepartures({ above, below, pivots }: Factors, start: number): Float64Array {
  const last = pivots.length - 1;
  const counts = new Float64Array(pivots.length);
  counts[start] = 1;
  for (let cell = start; cell >= 0; cell--) below.addScaledRow(counts, last - cell, counts[cell]);
  for (let cell = 0; cell <= last; cell++) {
    counts[cell] /= pivots[cell];
    above.addScaledRow(counts, last - cell, counts[cell]);
  }
  return counts;
}

/** By cell, the means of T^0 to T^3, where T is the number of turns left and an endless game counts as 0. */
type Moments = readonly Float64Array[];

/** The probability mass that will still finish, and the moments of its remaining turn count. */
export interface RemainingTurns {
  readonly finishing: number;
  readonly mean: number;
  readonly variance: number;
  readonly skewness: number;
}

/** Row k expands (T + 1)^k - T^k. */
const BINOMIALS = [[1], [1, 2], [1, 3, 3]];

export function computeMoments({ live, hasTraps, turns, finishes }: Chain, factors: Factors): Moments {
  const moments = [hasTraps ? solveExpectedTotals(factors, finishes) : Float64Array.from(live)];
  for (const binomials of BINOMIALS) {
    const rewards = finishes.slice();
    binomials.forEach((binomial, power) => {
      for (let cell = 0; cell < live.length; cell++)
        rewards[cell] += binomial * turns.dotRow(cell, moments[power]);
    });
    moments.push(solveExpectedTotals(factors, rewards));
  }
  return moments;
}

/** Returns the remaining turns for the distribution `probabilities` over the cells `low` to `high`. */
export function computeRemainingTurns(
  moments: Moments,
  probabilities: Float64Array,
  low: number,
  high: number,
): RemainingTurns {
  const [finishing, ...sums] = moments.map((moment) => {
    let sum = 0;
    for (let cell = low; cell <= high; cell++)
      if (probabilities[cell] > 0) sum += probabilities[cell] * moment[cell];
    return sum;
  });
  const [mean, square, cube] = sums.map((sum) => sum / finishing);
  const variance = Number.isFinite(square) ? Math.max(0, square - mean ** 2) : square;
  return { finishing, mean, variance, skewness: (cube - 3 * mean * variance - mean ** 3) / variance ** 1.5 };
}
