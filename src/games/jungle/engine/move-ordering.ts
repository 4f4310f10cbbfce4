import * as encoding from '../kernel/encoding.ts';
import type { Position } from '../kernel/position.ts';
import type { EvaluationTables } from './evaluation-tables.ts';
import * as evaluationModule from './evaluation-tables.ts';
import type { History } from './history.ts';
import * as historyModule from './history.ts';
import type { Frame } from './line.ts';
import { MAX_PLIES } from './score.ts';

// Module-local copies of imports are faster in V8. See kernel/encoding.ts.
const { EMPTY, ENTERS_DEN, getFromSquare, NO_MOVE, decodePiece, getToSquare } = encoding;
const { DEN_DISTANCE, FEATURE_BITS, PIECE_SQUARE_VALUE } = evaluationModule;
const { getStepIndex } = historyModule;

const DEN_ENTRY = 1 << 29;
const CAPTURE = 1 << 24;
const KILLER = 1 << 20;
const MAX_REWARD = 1200;
const ADVANCE_WEIGHT = 8;
const PRIORITY_BITS = 12;
const PRIORITY_PER_PLY = 1 << PRIORITY_BITS;
const NEAR_DEN_DISTANCE = 3;

/** The move lists of all plies in one buffer, and the heuristics that order them. */
export class MoveOrdering {
  readonly moves: Int32Array;
  readonly #priorities: Int32Array;
  readonly #position: Position;
  readonly #evaluationTables: EvaluationTables;
  /** Two killer moves per ply: quiet moves that caused a beta cutoff in a sibling node. */
  readonly #killers = new Int32Array(2 * (MAX_PLIES + 1));
  readonly #history: History;

  constructor(position: Position, evaluationTables: EvaluationTables, history: History) {
    this.moves = new Int32Array((MAX_PLIES + 2) * position.maxMoves);
    this.#priorities = new Int32Array(this.moves.length);
    this.#position = position;
    this.#evaluationTables = evaluationTables;
    this.#history = history;
  }

  /** A passive move is a non-capture that ends more than `NEAR_DEN_DISTANCE` moves from the enemy den. */
  isPassive(move: number): boolean {
    if (this.#position.cells[getToSquare(move)] !== EMPTY) return false;
    return (
      this.#evaluationTables.features[(this.#getTargetRow(move) << FEATURE_BITS) | DEN_DISTANCE] >
      NEAR_DEN_DISTANCE
    );
  }

  /** Returns the new end of the list. */
  removePassiveMoves(start: number, end: number): number {
    const { moves } = this;
    let writeIndex = start;
    for (let index = start; index < end; index++) {
      if (this.isPassive(moves[index])) continue;
      moves[writeIndex] = moves[index];
      this.#priorities[writeIndex++] = this.#priorities[index];
    }
    return writeIndex;
  }

  /** Swaps `move` to index `start`. Returns false if it is not in the list. */
  moveToFront(move: number, start: number, end: number): boolean {
    if (move === NO_MOVE) return false;
    const { moves } = this;
    for (let index = start; index < end; index++) {
      if (moves[index] !== move) continue;
      moves[index] = moves[start];
      moves[start] = move;
      return true;
    }
    return false;
  }

  scoreMoves(start: number, end: number, { ply, continuationOffset, previous }: Frame): void {
    const position = this.#position;
    const { cells } = position;
    const { values, features } = this.#evaluationTables;
    const { moves } = this;
    const priorities = this.#priorities;
    const history = this.#history;
    const killer = this.#killers[2 * ply];
    const olderKiller = this.#killers[2 * ply + 1];
    for (let index = start; index < end; index++) {
      const move = moves[index];
      const from = getFromSquare(move);
      const to = getToSquare(move);
      const victim = cells[to];
      if ((move & ENTERS_DEN) !== 0) priorities[index] = DEN_ENTRY;
      else if (victim !== EMPTY)
        priorities[index] = CAPTURE + 16 * values[decodePiece(victim)] - values[decodePiece(cells[from])];
      else if (move === killer) priorities[index] = KILLER + 1;
      else if (move === olderKiller) priorities[index] = KILLER;
      else {
        const fromRow = position.getRow(from);
        const toRow = (fromRow + to - from) | 0;
        const gain =
          features[(toRow << FEATURE_BITS) | PIECE_SQUARE_VALUE] -
          features[(fromRow << FEATURE_BITS) | PIECE_SQUARE_VALUE];
        const historyScore = history.getScore(
          getStepIndex(fromRow, toRow),
          continuationOffset,
          previous.continuationOffset,
        );
        priorities[index] = (historyScore + Math.imul(ADVANCE_WEIGHT, gain)) | 0;
      }
    }
  }

  /** Swaps the untried move of highest priority to `index`, and returns it. */
  pickBestMove(index: number, end: number): number {
    const { moves } = this;
    const priorities = this.#priorities;
    let best = index;
    let bestPriority = priorities[index];
    for (let other = index + 1; other < end; other++) {
      // `isBetter` is -1 (all bits set) or 0. A branch here would be mispredicted too often.
      const gap = (bestPriority - priorities[other]) | 0;
      const isBetter = gap >> 31;
      bestPriority = (bestPriority - (gap & isBetter)) | 0;
      best ^= (best ^ other) & isBetter;
    }
    const move = moves[best];
    moves[best] = moves[index];
    priorities[best] = priorities[index];
    priorities[index] = bestPriority;
    moves[index] = move;
    return move;
  }

  /** Returns the depth adjustment, from -2 to 1 plies, for the move picked at `index`. */
  getDepthAdjustment(index: number): number {
    return Math.max(-2, Math.min(1, (this.#priorities[index] + PRIORITY_PER_PLY / 2) >> PRIORITY_BITS));
  }

  /** Rewards the quiet move at `index` for a beta cutoff, and penalizes the moves tried before it from `start`. */
  recordCutoff(start: number, index: number, depth: number, frame: Frame): void {
    const { ply } = frame;
    const move = this.moves[index];
    if (this.#killers[2 * ply] !== move) {
      this.#killers[2 * ply + 1] = this.#killers[2 * ply];
      this.#killers[2 * ply] = move;
    }
    const reward = Math.min(MAX_REWARD, 16 * depth * depth);
    this.#updateHistory(move, frame, reward);
    for (let triedIndex = start; triedIndex < index; triedIndex++)
      this.#updateHistory(this.moves[triedIndex], frame, -reward);
  }

  #updateHistory(move: number, { continuationOffset, previous }: Frame, reward: number): void {
    const fromRow = this.#position.getRow(getFromSquare(move));
    this.#history.addReward(
      getStepIndex(fromRow, this.#getTargetRow(move)),
      continuationOffset,
      previous.continuationOffset,
      reward,
    );
  }

  #getTargetRow(move: number): number {
    const from = getFromSquare(move);
    return this.#position.getRow(from) + getToSquare(move) - from;
  }
}
