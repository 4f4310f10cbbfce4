import type { Piece } from '../variant/animals.ts';
import { type Board, isGoal, type Side, type Square } from '../variant/board.ts';
import type { Placed, Situation } from '../variant/rule.ts';
import * as encoding from './encoding.ts';
import type { Tables } from './tables.ts';
import * as compiled from './tables.ts';

// Module-local copies of imports are faster in V8. See kernel/encoding.ts.
const {
  BOTH_DIED,
  didBothDie,
  QUIET,
  CAPTURED,
  encodeCell,
  EMPTY,
  ENTERS_DEN,
  EQUALS_BOTH_DIE,
  getFromSquare,
  decodePiece,
  getToSquare,
} = encoding;
const { STEP_LENGTH } = compiled;

/** Pieces by square, as a FEN gives them, with `undefined` where there is none. */
export interface Setup {
  readonly pieces: readonly (number | undefined)[];
  readonly turn: Side;
}

// Above its flags, undo data holds the victim's piece and slot, then the attacker's if it was removed too.
const PIECE_BITS = 6;
const SLOT_BITS = 11;
const REMOVED_PIECE_BITS = PIECE_BITS + SLOT_BITS;

/** The move generator for play, perft and search. It ignores repetition and the move limit. */
export class Position {
  readonly tables: Tables;
  readonly cells: Int32Array;
  /** Each side's pieces fill the slots `side`, `side + 2`, … below `ends[side]`. */
  readonly pieces: Uint8Array;
  /** By slot: the row of the tables for that piece on its square. */
  readonly rows: Int32Array;
  readonly ends = [0, 1];
  /** An upper bound on the move count of this position and every later one. */
  readonly maxMoves: number;
  turn: number;
  /** True once a den is entered, or the side that moved has lost its last piece. */
  ended = false;
  readonly #slots: Int16Array;

  constructor(tables: Tables, { pieces, turn }: Setup) {
    const counts = [0, 0];
    const moves = [0, 0];
    for (const piece of pieces) {
      if (piece === undefined) continue;
      counts[piece & 1]++;
      moves[piece & 1] += tables.maxMoves[piece];
    }
    this.tables = tables;
    this.turn = turn;
    this.maxMoves = Math.max(...moves) + 1;
    this.cells = new Int32Array(tables.size).fill(EMPTY);
    this.#slots = new Int16Array(tables.size);
    this.rows = new Int32Array(2 * Math.max(...counts));
    this.pieces = new Uint8Array(this.rows.length);
    pieces.forEach((piece, square) => {
      if (piece !== undefined) this.#addPiece(piece, square, this.ends[piece & 1]);
    });
    this.ended = this.countPieces(turn ^ 1) === 0 || this.isInEnemyDen(0) || this.isInEnemyDen(1);
  }

  countPieces(side: number): number {
    return this.ends[side] >> 1;
  }

  getSlotSquare(slot: number): number {
    return this.rows[slot] - Math.imul(this.pieces[slot], this.tables.size);
  }

  /** Returns the table row of the piece on `square`, which must not be empty. */
  getRow(square: number): number {
    return this.rows[this.#slots[square]];
  }

  isInEnemyDen(side: Side): boolean {
    const { squares } = this.tables.variant.board;
    for (let slot: number = side; slot < this.ends[side]; slot += 2) {
      if (isGoal(squares[this.getSlotSquare(slot)], side)) return true;
    }
    return false;
  }

  getPiece(square: number): number | undefined {
    return this.cells[square] === EMPTY ? undefined : decodePiece(this.cells[square]);
  }

  /**
   * Writes the legal moves into `moves` from index `start`, and returns the end index. `moves` needs `maxMoves`
   * free entries. With `EMPTY` as `extraBlockedMask`, only captures are generated.
   */
  generateMoves(moves: Int32Array, start: number, extraBlockedMask: number): number {
    if (this.ended) return start;
    const { cells, rows, turn, tables } = this;
    const { firstStep, steps } = tables;
    const lastSlot = this.ends[turn];
    let end = start;
    for (let slot = turn; slot < lastSlot; slot += 2) {
      const row = rows[slot];
      const lastStep = firstStep[row + 1];
      for (let step = firstStep[row]; step < lastStep; step = (step + STEP_LENGTH) | 0) {
        const move = steps[step];
        if ((cells[getToSquare(move)] & (steps[(step + 1) | 0] | extraBlockedMask)) !== 0) continue;
        const path = steps[(step + 2) | 0];
        if (path !== 0 && !this.isPathClear(path)) continue;
        moves[end] = move;
        end = (end + 1) | 0;
      }
    }
    return tables.variant.positionRules.length === 0 ? end : filterByPositionRules(this, moves, start, end);
  }

  /** Whether at least one of a step's routes is unblocked. `path` is an index into `tables.paths`. */
  isPathClear(path: number): boolean {
    const { cells } = this;
    const { paths } = this.tables;
    for (let offset = path; paths[offset] !== 0;) {
      const blockers = paths[offset];
      const end = offset + 2 + paths[offset + 1];
      let occupancy = 0;
      for (offset += 2; offset < end; offset++) occupancy |= cells[paths[offset]];
      if ((occupancy & blockers) === 0) return true;
    }
    return false;
  }

  /** Plays a generated move, and returns the undo data for `unmakeMove`. */
  makeMove(move: number): number {
    const undoData = this.cells[getToSquare(move)] === EMPTY ? QUIET : this.#makeCapture(move);
    this.turn ^= 1;
    if ((undoData & BOTH_DIED) !== 0) return undoData;
    this.#movePiece(getFromSquare(move), getToSquare(move));
    this.ended = (move & ENTERS_DEN) !== 0;
    return undoData;
  }

  unmakeMove(move: number, undoData: number): void {
    this.turn ^= 1;
    this.ended = false;
    if (undoData === QUIET) this.#movePiece(getToSquare(move), getFromSquare(move));
    else this.#unmakeCapture(move, undoData);
  }

  #movePiece(from: number, to: number): void {
    const { cells } = this;
    const slots = this.#slots;
    const slot = slots[from];
    cells[to] = cells[from];
    cells[from] = EMPTY;
    slots[to] = slot;
    this.rows[slot] += to - from;
  }

  #makeCapture(move: number): number {
    const from = getFromSquare(move);
    const to = getToSquare(move);
    const bothDie = (move & EQUALS_BOTH_DIE) !== 0 && this.#getAnimalRank(from) === this.#getAnimalRank(to);
    const undoData = CAPTURED | (this.#removePiece(to) << 2);
    if (!bothDie) return undoData;
    const attacker = this.#removePiece(from);
    this.ended = this.countPieces(this.turn) === 0;
    return (undoData | BOTH_DIED) + attacker * 2 ** (2 + REMOVED_PIECE_BITS);
  }

  #unmakeCapture(move: number, undoData: number): void {
    if (didBothDie(undoData))
      this.#restorePiece(Math.floor(undoData / 2 ** (2 + REMOVED_PIECE_BITS)), getFromSquare(move));
    else this.#movePiece(getToSquare(move), getFromSquare(move));
    this.#restorePiece(undoData >> 2, getToSquare(move));
  }

  #getAnimalRank(square: number): number {
    return this.tables.pieces[decodePiece(this.cells[square])].animal.rank;
  }

  /** Moves the side's last piece into the freed slot. */
  #removePiece(square: number): number {
    const slot = this.#slots[square];
    const piece = this.pieces[slot];
    this.ends[slot & 1] -= 2;
    const last = this.ends[slot & 1];
    this.#assignSlot(slot, this.pieces[last], this.getSlotSquare(last));
    this.cells[square] = EMPTY;
    return piece | (slot << PIECE_BITS);
  }

  #restorePiece(removedPiece: number, square: number): void {
    const slot = (removedPiece >> PIECE_BITS) & ((1 << SLOT_BITS) - 1);
    this.#addPiece(removedPiece & ((1 << PIECE_BITS) - 1), square, slot);
  }

  /** The piece in `slot` moves to the end, so that `unmakeMove` also restores the piece order. */
  #addPiece(piece: number, square: number, slot: number): void {
    const last = this.ends[piece & 1];
    this.ends[piece & 1] += 2;
    if (slot !== last) this.#assignSlot(last, this.pieces[slot], this.getSlotSquare(slot));
    this.#assignSlot(slot, piece, square);
    this.cells[square] = encodeCell(piece);
  }

  #assignSlot(slot: number, piece: number, square: number): void {
    this.pieces[slot] = piece;
    this.rows[slot] = Math.imul(piece, this.tables.size) + square;
    this.#slots[square] = slot;
  }
}

const LOW_RANGE = 2 ** 32;

/** A 53-bit Zobrist key of the pieces and the side to move. */
export function computeKey({ tables, rows, ends, turn }: Position): number {
  const { lowKeys, highKeys } = tables;
  let low = turn === 0 ? 0 : lowKeys[getTurnRow(tables)];
  let high = turn === 0 ? 0 : highKeys[getTurnRow(tables)];
  for (let side = 0; side < 2; side++) {
    for (let slot = side; slot < ends[side]; slot += 2) {
      const row = rows[slot];
      low ^= lowKeys[row];
      high ^= highKeys[row];
    }
  }
  return high * LOW_RANGE + (low >>> 0);
}

/** Returns the row of the key tables that encodes Black to move. */
export function getTurnRow({ lowKeys }: Tables): number {
  return lowKeys.length - 1;
}

export function getLowHalf(key: number): number {
  return key | 0;
}

export function getHighHalf(key: number): number {
  return Math.floor(key / LOW_RANGE);
}

/** Removes the moves that a position rule forbids, in place. Returns the new end index. */
function filterByPositionRules(position: Position, moves: Int32Array, start: number, end: number): number {
  const { positionRules } = position.tables.variant;
  const reader = createReader(position);
  let writeIndex = start;
  for (let index = start; index < end; index++) {
    const situation = buildSituation(position, moves[index], reader);
    if (positionRules.every((rule) => rule.allows(situation))) moves[writeIndex++] = moves[index];
  }
  return writeIndex;
}

export function buildSituation(position: Position, move: number, reader = createReader(position)): Situation {
  const { board, pieceAt, pieces } = reader;
  const from = board.squares[getFromSquare(move)];
  const to = board.squares[getToSquare(move)];
  const { animal, side } = pieceAt(from) as Piece;
  return { animal, side, from, to, victim: pieceAt(to)?.animal, board, pieceAt, pieces };
}

interface PositionReader {
  readonly board: Board;
  pieceAt(square: Square | undefined): Piece | undefined;
  /** Sorted by square index. */
  pieces(side: Side): Placed[];
}

/** Exposes `position` as `Piece` and `Square` objects instead of integers. */
export function createReader(position: Position): PositionReader {
  const { pieces, variant } = position.tables;
  const { board } = variant;
  return {
    board,
    pieceAt(square) {
      const piece = square && position.getPiece(square.index);
      return piece === undefined ? undefined : pieces[piece];
    },
    pieces(side) {
      const placedPieces: Placed[] = [];
      for (let slot: number = side; slot < position.ends[side]; slot += 2) {
        const { animal } = pieces[position.pieces[slot]];
        placedPieces.push({ animal, side, square: board.squares[position.getSlotSquare(slot)] });
      }
      return placedPieces.sort((a, b) => a.square.index - b.square.index);
    },
  };
}
