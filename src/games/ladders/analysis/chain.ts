import { type Board, compileBoard } from '../board.ts';
import { createPiece, forEachOutcome } from '../move.ts';
import type { Reachability } from '../reachability.ts';

/** The cells that a single piece reaches with nonzero probability. */
export interface ReachableCells {
  /** 1 for each cell that a piece can throw from, and can still finish from. */
  readonly live: Uint8Array;
  readonly minTurns: number | null;
  readonly stuckCells: number[];
  /** Whether a piece can get stuck at all. */
  readonly hasTraps: boolean;
}

/** A lone piece as a Markov chain over the live cells. Rows and columns are cells. */
export interface Chain extends ReachableCells {
  readonly size: number;
  readonly start: number;
  /** Moves that end the turn. */
  readonly turns: SparseRows;
  /** Moves that earn an extra throw: at most one per cell. */
  readonly extras: SparseRows;
  /** By cell, the chance of moving from it to the last cell, and to one that is not live. */
  readonly finishes: Float64Array;
  readonly traps: Float64Array;
  /** By distance, the probabilities of the turn-ending moves on a board without jumps. */
  readonly plainMoves: readonly number[];
}

export function findReachableCells(board: Board, reach: Reachability): ReachableCells {
  const { cells, start } = board.options;
  const live = new Uint8Array(cells);
  const seen = new Uint8Array(cells);
  const beginsTurn = new Uint8Array(cells);
  let minTurns: number | null = null;
  let hasTraps = false;
  beginsTurn[start] = 1;
  for (let turn = 1, current: number[] = [start]; current.length > 0; turn++) {
    const next: number[] = [];
    const visit = (to: number, _probability: number, again: boolean): void => {
      if (to === cells) minTurns ??= turn;
      else if (again) current.push(to);
      else if (!beginsTurn[to]) {
        beginsTurn[to] = 1;
        next.push(to);
      }
    };
    for (const cell of current) {
      if (seen[cell]) continue;
      seen[cell] = 1;
      if (reach.canFinishFrom(cell)) live[cell] = 1;
      else hasTraps = true;
      forEachOutcome(board, createPiece(cell), visit);
    }
    current = next;
  }
  const stuckCells: number[] = [];
  for (let cell = 0; cell < cells; cell++) if (beginsTurn[cell] && !live[cell]) stuckCells.push(cell);
  return { live, minTurns, stuckCells, hasTraps };
}

export function buildChain(board: Board, reachable: ReachableCells): Chain {
  const { cells: size, start } = board.options;
  const { live } = reachable;
  const turns = new SparseRows(size);
  const extras = new SparseRows(size);
  const finishes = new Float64Array(size);
  const traps = new Float64Array(size);
  const lastEntryTo = new Int32Array(size).fill(-1);
  let cell = 0;
  const visit = (to: number, probability: number, again: boolean): void => {
    if (to === size) finishes[cell] += probability;
    else if (!live[to]) traps[cell] += probability;
    else if (again) extras.push(to, probability);
    else if (lastEntryTo[to] >= turns.starts[cell]) turns.values[lastEntryTo[to]] += probability;
    else {
      lastEntryTo[to] = turns.size;
      turns.push(to, probability);
    }
  };
  for (; cell < size; cell++) {
    if (live[cell]) forEachOutcome(board, createPiece(cell), visit);
    turns.endRow();
    extras.endRow();
  }
  return { ...reachable, size, start, turns, extras, finishes, traps, plainMoves: computePlainMoves(board) };
}

/** Converts the expected throws from each cell (`departures`) to the expected turns that end on each cell. */
export function computeVisits(board: Board, { live }: ReachableCells, departures: Float64Array): number[] {
  const visits = new Float64Array(departures.length + 1);
  departures.forEach((count, cell) => {
    if (count === 0) return;
    forEachOutcome(board, createPiece(cell), (to, probability, again) => {
      if (!again || !live[to]) visits[to] += count * probability;
    });
  });
  return Array.from(visits);
}

function computePlainMoves({ options }: Board): number[] {
  const from = 100;
  const empty = compileBoard({ ...options, cells: 10 * from, jumps: {} });
  const chances: number[] = [];
  forEachOutcome(empty, createPiece(from), (to, probability, again) => {
    if (again || to < from) return;
    while (chances.length <= to - from) chances.push(0);
    chances[to - from] += probability;
  });
  return chances;
}

/** A sparse matrix, written row by row. Row `r` is entries `starts[r]` up to `starts[r + 1]`. */
export class SparseRows {
  readonly starts: Int32Array;
  columns = new Int32Array(1024);
  values = new Float64Array(1024);
  size = 0;
  #rows = 0;

  constructor(rows: number) {
    this.starts = new Int32Array(rows + 1);
  }

  push(column: number, value: number): void {
    if (this.size === this.columns.length) this.#resize(2 * this.size);
    this.columns[this.size] = column;
    this.values[this.size++] = value;
  }

  endRow(): void {
    this.starts[++this.#rows] = this.size;
  }

  dotRow(row: number, vector: Float64Array): number {
    const { starts, columns, values } = this;
    let sum = 0;
    for (let entry = starts[row], end = starts[row + 1]; entry < end; entry++) {
      sum += values[entry] * vector[columns[entry]];
    }
    return sum;
  }

  /** Adds `factor` times a row to `vector`. */
  addScaledRow(vector: Float64Array, row: number, factor: number): void {
    const { starts, columns, values } = this;
    for (let entry = starts[row], end = starts[row + 1]; entry < end; entry++) {
      vector[columns[entry]] += factor * values[entry];
    }
  }

  /** For a square matrix. The columns of each new row ascend. */
  transpose(): SparseRows {
    const result = new SparseRows(this.#rows);
    const { starts } = result;
    result.#resize(this.size);
    result.size = this.size;
    result.#rows = this.#rows;
    for (let entry = 0; entry < this.size; entry++) starts[this.columns[entry] + 1]++;
    for (let row = 0; row < this.#rows; row++) starts[row + 1] += starts[row];
    const nextIndices = starts.slice();
    for (let row = 0; row < this.#rows; row++) {
      for (let entry = this.starts[row]; entry < this.starts[row + 1]; entry++) {
        const index = nextIndices[this.columns[entry]]++;
        result.columns[index] = row;
        result.values[index] = this.values[entry];
      }
    }
    return result;
  }

  #resize(capacity: number): void {
    const { columns, values, size } = this;
    this.columns = new Int32Array(capacity);
    this.values = new Float64Array(capacity);
    this.columns.set(columns.subarray(0, size));
    this.values.set(values.subarray(0, size));
  }
}
