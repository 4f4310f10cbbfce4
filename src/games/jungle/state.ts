import { didBothDie, encodeMove, getFromSquare, getToSquare, NO_MOVE, QUIET } from './kernel/encoding.ts';
import { computeKey, Position, type Setup } from './kernel/position.ts';
import type { Tables } from './kernel/tables.ts';
import {
  type JungleAction,
  type JungleSnapshot,
  makeFen,
  parseFen,
  splitAction,
  toAction,
} from './notation.ts';
import type { DrawRules } from './options.ts';
import { getOpponent, SIDES, type Side } from './variant/board.ts';

export type EndReason = 'den' | 'no-pieces' | 'no-moves' | 'repetition' | 'move-limit';

export interface Ending {
  readonly reason: EndReason;
  /** Null for a draw. */
  readonly winner: Side | null;
}

/** The number of appearances at which a position is a draw or is forbidden. */
export const REPETITION_LIMIT = 3;

let moveBuffer = new Int32Array(0);

/** The mutable state of a match: the kernel position and the history that the draw rules need. */
export class JungleState {
  readonly position: Position;
  readonly drawRules: DrawRules;
  /** The key of each position since the last capture, this one last. */
  keys: number[];
  captured: number[] = [];
  lastMove: JungleAction | null = null;
  #quietMoves: JungleAction[] = [];
  #fenAtCapture: string;

  constructor(tables: Tables, drawRules: DrawRules, fen: string, setup: Setup = parseFen(tables, fen)) {
    this.position = new Position(tables, setup);
    this.drawRules = drawRules;
    this.keys = [computeKey(this.position)];
    this.#fenAtCapture = fen;
  }

  static restore(tables: Tables, drawRules: DrawRules, snapshot: JungleSnapshot): JungleState {
    const state = new JungleState(tables, drawRules, snapshot.sinceCapture.fen);
    const { moves } = snapshot.sinceCapture;
    // Only the last move can enter a den, so the others need no flags from the move generator.
    moves.forEach((action, index) => {
      state.#applyMove(
        action,
        index === moves.length - 1 ? state.findMove(action) : state.#encodeAction(action),
      );
    });
    state.lastMove = snapshot.lastMove;
    state.captured = snapshot.captured.map(({ animal, side }) =>
      tables.pieces.findIndex((piece) => piece.animal.name === animal && piece.side === side),
    );
    return state;
  }

  get turn(): Side {
    return this.position.turn as Side;
  }

  /** Plies since the last capture. */
  get quietPlies(): number {
    return this.#quietMoves.length;
  }

  /** The number of appearances of this position, including the current one. */
  get appearances(): number {
    return this.#countAppearances(this.keys[this.quietPlies]);
  }

  toSnapshot(): JungleSnapshot {
    const { pieces } = this.position.tables;
    return {
      fen: makeFen(this.position),
      lastMove: this.lastMove,
      captured: this.captured.map((piece) => ({
        animal: pieces[piece].animal.name,
        side: pieces[piece].side,
      })),
      sinceCapture: { fen: this.#fenAtCapture, moves: this.#quietMoves },
    };
  }

  /**
   * Returns the legal moves sorted by encoding, so that the result does not depend on the kernel's piece order.
   */
  listMoves(): number[] {
    const end = this.#generateMoves();
    return [...moveBuffer.subarray(0, end).sort()].filter((move) => !this.isForbiddenRepetition(move));
  }

  listActions(): JungleAction[] {
    const { board } = this.position.tables.variant;
    return this.listMoves().map((move) => toAction(board, move));
  }

  /** Returns the kernel move for `action`, or `NO_MOVE`. Does not check for a forbidden repetition. */
  findMove(action: JungleAction): number {
    const expectedMove = this.#encodeAction(action);
    for (let index = this.#generateMoves() - 1; index >= 0; index--) {
      if (encodeMove(getFromSquare(moveBuffer[index]), getToSquare(moveBuffer[index])) === expectedMove)
        return moveBuffer[index];
    }
    return NO_MOVE;
  }

  isForbiddenRepetition(move: number): boolean {
    if (this.drawRules.repetition !== 'forbidden') return false;
    const undoData = this.position.makeMove(move);
    const key = computeKey(this.position);
    this.position.unmakeMove(move, undoData);
    return this.#countAppearances(key) + 1 >= REPETITION_LIMIT;
  }

  /** Plays a legal action. */
  play(action: JungleAction): void {
    this.#applyMove(action, this.findMove(action));
  }

  getEnding(): Ending | undefined {
    const { position, drawRules } = this;
    if (position.ended || position.countPieces(this.turn) === 0) {
      const sideInDen = SIDES.find((side) => position.isInEnemyDen(side));
      if (sideInDen !== undefined) return { reason: 'den', winner: sideInDen };
      return { reason: 'no-pieces', winner: SIDES.find((side) => position.countPieces(side) > 0) ?? null };
    }
    if (!this.#canMove()) return { reason: 'no-moves', winner: getOpponent(this.turn) };
    if (drawRules.repetition === 'draw' && this.appearances >= REPETITION_LIMIT) {
      return { reason: 'repetition', winner: null };
    }
    return this.quietPlies >= drawRules.moveLimit ? { reason: 'move-limit', winner: null } : undefined;
  }

  #applyMove(action: JungleAction, move: number): void {
    const { position } = this;
    const attacker = position.getPiece(getFromSquare(move)) as number;
    const victim = position.getPiece(getToSquare(move)) as number;
    const undoData = position.makeMove(move);
    this.lastMove = action;
    if (undoData === QUIET) {
      this.#quietMoves.push(action);
      this.keys.push(computeKey(position));
      return;
    }
    this.captured.push(...(didBothDie(undoData) ? [victim, attacker] : [victim]));
    this.#fenAtCapture = makeFen(position);
    this.#quietMoves = [];
    this.keys = [computeKey(position)];
  }

  /** Encodes `action` as a move without flags. Returns `NO_MOVE` if a square is off the board. */
  #encodeAction(action: JungleAction): number {
    const [from, to] = splitAction(action).map(this.position.tables.variant.board.named);
    return from && to ? encodeMove(from.index, to.index) : NO_MOVE;
  }

  #canMove(): boolean {
    for (let index = this.#generateMoves() - 1; index >= 0; index--) {
      if (!this.isForbiddenRepetition(moveBuffer[index])) return true;
    }
    return false;
  }

  #countAppearances(key: number): number {
    let count = 0;
    for (const previousKey of this.keys) if (previousKey === key) count++;
    return count;
  }

  #generateMoves(): number {
    if (moveBuffer.length < this.position.maxMoves) moveBuffer = new Int32Array(this.position.maxMoves);
    return this.position.generateMoves(moveBuffer, 0, 0);
  }
}
