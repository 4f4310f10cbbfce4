import type { Heading } from '../../geometry.ts';
import type { SearchBudget } from '../search-budget.ts';
import { GRID_SIDE, type Square } from './bitboard.ts';
import { evaluatePosition } from './evaluation.ts';
import { HASH, MAX_PLIES, OPPONENT, OWN, type Position, type Side } from './position.ts';

const WIN_SCORE = 30_000;
const MIN_TERMINAL_SCORE = WIN_SCORE - 1000;
/** About a 25% win probability. If a draw scored 0, two of these bots would collide head-on at the first food. */
const DRAW_SCORE = -300;
/** A head-on loss requires the opponent to guess the move, so it scores above a certain collision a few ticks later. */
const HEAD_ON_BONUS = 6;
/** Futility pruning: near the leaves, return the static evaluation if it is outside the window by this much per ply. */
const FUTILITY_MARGIN = 50;
const MAX_FUTILITY_DEPTH = 4;
const MIN_DOUBLE_REDUCTION_DEPTH = 4;

/**
 * Principal variation search with iterative deepening, in which the opponent sees each move before making its own.
 * It uses late move reductions: every move after the first is searched at a reduced depth, and again at full depth
 * only if it improves the bound.
 */
export class DuelSearch {
  /** The score of the last search, from the searching side's perspective. */
  score = 0;
  readonly #position: Position;
  readonly #weights: Float64Array;
  readonly #ordering: MoveOrdering;
  #budget!: SearchBudget;
  #rootMove: Heading = 0;
  /** The second return value of `#searchOpponentMoves`: the opponent's best reply. */
  #reply: Heading = 0;

  constructor(position: Position, weights: Float64Array) {
    this.#position = position;
    this.#weights = weights;
    this.#ordering = new MoveOrdering(position);
  }

  /** Returns undefined if no move is safe. Depth 1 is always completed, however small the budget. */
  findBestMove(budget: SearchBudget): Heading | undefined {
    const exits = this.#position.getExits(OWN);
    this.#budget = budget;
    this.#ordering.clear();
    this.#rootMove = 31 - Math.clz32(exits);
    this.score = this.#searchPosition(1, -WIN_SCORE, WIN_SCORE);
    for (let depth = 2; depth <= MAX_PLIES && Math.abs(this.score) < MIN_TERMINAL_SCORE; depth++) {
      const score = this.#searchPosition(depth, -WIN_SCORE, WIN_SCORE);
      if (budget.isExhausted) break;
      this.score = score;
    }
    return exits === 0 ? undefined : this.#rootMove;
  }

  #searchPosition(depth: number, lowerBound: number, beta: number): number {
    const position = this.#position;
    const { time } = position;
    const exits = position.getExits(OWN);
    const opponentExits = position.getExits(OPPONENT);
    if (exits === 0) return opponentExits === 0 ? DRAW_SCORE : time - WIN_SCORE;
    if (opponentExits === 0) return WIN_SCORE - time;
    if (depth === 0) return evaluatePosition(position, this.#weights);
    if (time > 0 && this.#budget.isExhausted) return 0;
    if (depth <= MAX_FUTILITY_DEPTH && beta - lowerBound === 1) {
      const staticScore = evaluatePosition(position, this.#weights);
      const margin = FUTILITY_MARGIN * (depth + 1);
      if (staticScore - margin >= beta || staticScore + margin <= lowerBound) return staticScore;
    }
    return this.#searchOwnMoves(exits, opponentExits, depth - 1, lowerBound, beta);
  }

  #searchOwnMoves(exits: number, replies: number, depth: number, lowerBound: number, beta: number): number {
    const position = this.#position;
    const ordering = this.#ordering;
    const isRoot = position.time === 0;
    let hints = ordering.getHints();
    let best = -WIN_SCORE;
    let alpha = lowerBound;
    for (let remaining = exits; remaining !== 0 && alpha < beta;) {
      const isFirst = remaining === exits;
      const move = ordering.pickMove(OWN, remaining, hints);
      const square = position.getNextSquare(OWN, move);
      const hint = getBestReply(hints, move);
      remaining ^= 1 << move;
      let value = alpha + 1;
      if (!isFirst && depth > 0 && !isRoot)
        value = this.#searchOpponentMoves(square, replies, hint, reduceDepth(depth), alpha, alpha + 1);
      if (!isFirst && value > alpha)
        value = this.#searchOpponentMoves(square, replies, hint, depth, alpha, alpha + 1);
      if (isFirst || (value > alpha && value < beta))
        value = this.#searchOpponentMoves(square, replies, hint, depth, alpha, beta);
      if (this.#budget.isExhausted && (!isRoot || depth > 0)) return 0;
      hints = setBestReply(hints, move, this.#reply);
      best = Math.max(best, value);
      if (value <= alpha) continue;
      alpha = value;
      hints = setBestMove(hints, move);
      if (!isFirst || value >= beta) ordering.updateHistory(OWN, move, depth);
      if (isRoot) this.#rootMove = move;
    }
    ordering.storeHints(hints);
    return best;
  }

  #searchOpponentMoves(
    own: Square,
    exits: number,
    hint: number,
    depth: number,
    alpha: number,
    upperBound: number,
  ): number {
    const position = this.#position;
    const headOn = exits & position.getHeadingMask(OPPONENT, own);
    const others = exits ^ headOn;
    let worst = headOn === 0 ? WIN_SCORE : this.#getHeadOnScore();
    let reply = 31 - Math.clz32(headOn || exits);
    let beta = Math.min(upperBound, worst);
    for (let remaining = others; remaining !== 0 && alpha < beta;) {
      const isFirst = remaining === others;
      const move = this.#ordering.pickMove(OPPONENT, remaining, hint);
      remaining ^= 1 << move;
      position.applyTick(own, position.getNextSquare(OPPONENT, move));
      this.#budget.countNode();
      const usesNullWindow = !isFirst && depth > 0;
      let value = usesNullWindow ? this.#searchPosition(reduceDepth(depth), beta - 1, beta) : beta - 1;
      if (usesNullWindow && value < beta) value = this.#searchPosition(depth, beta - 1, beta);
      if (!usesNullWindow || (value < beta && value > alpha))
        value = this.#searchPosition(depth, alpha, beta);
      position.undoTick();
      if (value >= worst) continue;
      worst = value;
      reply = move;
      if (value >= beta) continue;
      beta = value;
      if (!isFirst || value <= alpha) this.#ordering.updateHistory(OPPONENT, move, depth);
    }
    this.#reply = reply;
    return worst;
  }

  #getHeadOnScore(): number {
    const { lengthLead, time } = this.#position;
    if (lengthLead === 0) return DRAW_SCORE;
    return lengthLead > 0 ? WIN_SCORE - time : time + HEAD_ON_BONUS - WIN_SCORE;
  }
}

function reduceDepth(depth: number): number {
  return depth - (depth >= MIN_DOUBLE_REDUCTION_DEPTH ? 2 : 1);
}

/** Five 4-bit groups, each with at most one heading's bit set: the best move, then the best reply to each move. */
type Hints = number;

const HINT_TABLE_SIZE = 1 << 14;

function setBestMove(hints: Hints, move: Heading): Hints {
  return (hints & ~15) | (1 << move);
}

function setBestReply(hints: Hints, move: Heading, reply: Heading): Hints {
  const shift = 4 + move * 4;
  return (hints & ~(15 << shift)) | (1 << (shift + reply));
}

function getBestReply(hints: Hints, move: Heading): Hints {
  return hints >> (4 + move * 4);
}

/**
 * Move ordering by a hash table of best moves and a history heuristic. It stores no scores: a snake's body encodes
 * its move history, so transpositions are rare.
 */
class MoveOrdering {
  readonly #position: Position;
  /** Two integers per entry: the hash of a move sequence, and the hints for the resulting position. */
  readonly #hintTable = new Int32Array(HINT_TABLE_SIZE * 2);
  /** By head square, side and heading: how often the move was best, weighted by depth. */
  readonly #history = new Int32Array(GRID_SIDE * GRID_SIDE * 8);

  constructor(position: Position) {
    this.#position = position;
  }

  clear(): void {
    this.#hintTable.fill(0);
    this.#history.fill(0);
  }

  getHints(): Hints {
    const hash = this.#getHash();
    const slot = (hash & (HINT_TABLE_SIZE - 1)) * 2;
    return this.#hintTable[slot] === hash ? this.#hintTable[slot + 1] : 0;
  }

  storeHints(hints: Hints): void {
    const hash = this.#getHash();
    const slot = (hash & (HINT_TABLE_SIZE - 1)) * 2;
    this.#hintTable[slot] = hash;
    this.#hintTable[slot + 1] = hints;
  }

  updateHistory(side: Side, move: Heading, depth: number): void {
    this.#history[this.#position.getHead(side) * 8 + side * 4 + move] += depth + 1;
  }

  /** Picks the most promising heading in the bit mask `exits`. */
  pickMove(side: Side, exits: number, hints: Hints): Heading {
    const candidates = exits & hints || exits;
    let best = 31 - Math.clz32(candidates);
    if (candidates === 1 << best) return best;
    const slot = this.#position.getHead(side) * 8 + side * 4;
    for (let move = best - 1; move >= 0; move--) {
      if ((candidates >> move) & 1 && this.#history[slot + move] >= this.#history[slot + best]) best = move;
    }
    return best;
  }

  #getHash(): number {
    return this.#position.frames[this.#position.frameOffset + HASH];
  }
}
