import type { Budget } from '../../../core/index.ts';
import * as encoding from '../kernel/encoding.ts';
import type { Position } from '../kernel/position.ts';
import type { JungleState } from '../state.ts';
import { Evaluation } from './evaluation.ts';
import { getEvaluationTables } from './evaluation-tables.ts';
import type { History } from './history.ts';
import type { Patterns } from './learned/patterns.ts';
import * as learned from './learned/patterns.ts';
import * as lineModule from './line.ts';
import { Line } from './line.ts';
import { MoveOrdering } from './move-ordering.ts';
import * as scores from './score.ts';
import type { TranspositionTable } from './transposition-table.ts';
import * as tableModule from './transposition-table.ts';

// Module-local copies of imports are faster in V8. See kernel/encoding.ts.
const { EMPTY, NO_MOVE, getToSquare } = encoding;
const { INFINITE, isForced, isLoss, MAX_PLIES, WIN } = scores;
const { LOWER_BOUND, NO_ENTRY, UPPER_BOUND } = tableModule;
const { unpackScore } = learned;
const { NEW_POSITION, REPEATED } = lineModule;

/** The penalty for a draw for the side at the root, so that it avoids draws in an equal position. */
const CONTEMPT = 15;
/** With fewer pieces zugzwang is common, which makes null-move pruning unsound. */
const MIN_NULL_MOVE_PIECES = 3;
const MAX_FUTILITY_DEPTH = 4;
/** The futility margin: the assumed maximum score change per remaining ply. */
const MARGIN_PER_PLY = 90;
/**
 * No reductions apply up to this piece count: single tempi decide, and there are few enough positions for a
 * full search.
 */
const MAX_ENDGAME_PIECES = 3;
/** The null-move search is reduced by one more ply per `2 ** LEAD_BITS` points above beta. */
const LEAD_BITS = 7;
const SCALE_BITS = 10;

/** Late-move reductions in plies, indexed by `depth * 32 + triedCount`. */
const REDUCTIONS = Int8Array.from({ length: 32 * 32 }, (_, index) =>
  index < 32 || index % 32 === 0 ? 0 : 0.8 + (Math.log(index >> 5) * Math.log(index % 32)) / 1.7,
);

interface SearchContext {
  readonly table: TranspositionTable;
  readonly history: History;
  readonly budgetTracker: BudgetTracker;
  readonly patterns: Patterns | undefined;
  readonly avoidsRepetition: boolean;
}

/** Alpha-beta below the root: principal variation search, with pruning, reductions and quiescence. */
export class Search {
  readonly line: Line;
  readonly #position: Position;
  readonly #evaluation: Evaluation;
  readonly #ordering: MoveOrdering;
  readonly #table: TranspositionTable;
  readonly #budgetTracker: BudgetTracker;
  /** The fraction of the score that is lost per quiet ply, in units of 2^-20. */
  readonly #decayPerPly: number;

  constructor(
    position: Position,
    state: JungleState,
    { table, history, budgetTracker, patterns, avoidsRepetition }: SearchContext,
  ) {
    this.#position = position;
    const evaluationTables = getEvaluationTables(position.tables);
    this.#evaluation = new Evaluation(evaluationTables, patterns?.raceWeight);
    this.#ordering = new MoveOrdering(position, evaluationTables, history);
    this.line = new Line(position, state, this.#evaluation, patterns, avoidsRepetition);
    this.#table = table;
    this.#budgetTracker = budgetTracker;
    this.#decayPerPly = Math.floor(2 ** (2 * SCALE_BITS - 1) / Math.max(100, state.drawRules.moveLimit));
  }

  /** Returns the score for the side to move. `start` is the first free index in the move buffer. */
  searchNode(depth: number, alpha: number, beta: number, start: number, allowsNullMove: boolean): number {
    const { line } = this;
    const { current } = line;
    const { ply } = current;
    const position = this.#position;
    if (position.ended) return this.#getTerminalScore();
    const repetition = line.detectRepetition();
    if (repetition === REPEATED && line.drawRules.repetition === 'forbidden') return WIN - ply + 1;
    if (repetition !== NEW_POSITION) return this.#getDrawScore();
    if (current.quietPlies >= line.drawRules.moveLimit) {
      return position.generateMoves(this.#ordering.moves, start, 0) === start
        ? ply - WIN
        : this.#getDrawScore();
    }
    if (depth <= 0 || ply >= MAX_PLIES) return this.#searchQuiescence(alpha, beta, start);
    if (this.#budgetTracker.countNode()) return 0;
    if (alpha >= WIN - ply - 1) return alpha;
    if (beta <= ply - WIN) return beta;

    const staticScore = this.#getStaticScore();
    if (this.#evaluation.winsNow) return WIN - ply - 1;
    if (this.#evaluation.threatened) return this.#searchCaptures(depth, ply + 2 - WIN, alpha, beta, start);
    const isPrincipal = beta - alpha > 1;
    const mayPrune =
      !isPrincipal && !isForced(beta) && position.countPieces(position.turn) >= MIN_NULL_MOVE_PIECES;
    if (mayPrune && depth <= MAX_FUTILITY_DEPTH && staticScore - MARGIN_PER_PLY * depth >= beta)
      return staticScore;

    // Probe the transposition table after the cheap cutoffs, because a probe is usually a cache miss.
    const table = this.#table;
    const entry = table.findEntry(current.low, current.high);
    let triesNullMove = mayPrune && allowsNullMove && depth >= 2 && staticScore >= beta;
    if (entry !== NO_ENTRY && !isPrincipal) {
      const storedScore = table.getScore(entry, ply);
      if ((table.getBound(entry) & (storedScore >= beta ? LOWER_BOUND : UPPER_BOUND)) !== 0) {
        if (table.getDepth(entry) >= depth) return storedScore;
        if (storedScore < beta) triesNullMove = false;
      }
    }
    const hashMove = entry === NO_ENTRY ? NO_MOVE : table.getMove(entry);
    if (triesNullMove) {
      const reduction = 3 + (depth >> 2) + Math.min(3, (staticScore - beta) >> LEAD_BITS);
      line.makeNullMove();
      const score = 0 - this.searchNode(depth - reduction, 0 - beta, 1 - beta, start, false);
      line.unmakeNullMove();
      if (score >= beta) return isForced(score) ? beta : score;
    }

    const plies = hashMove === NO_MOVE && depth > MAX_FUTILITY_DEPTH ? depth - 1 : depth;
    const futilityScore =
      mayPrune && depth <= MAX_FUTILITY_DEPTH ? staticScore + MARGIN_PER_PLY * depth : INFINITE;
    return this.#searchMoves(plies, alpha, beta, start, hashMove, futilityScore);
  }

  /** `futilityScore` is the assumed upper bound for a passive move. `INFINITE` disables move pruning. */
  #searchMoves(
    depth: number,
    alpha: number,
    beta: number,
    start: number,
    hashMove: number,
    futilityScore: number,
  ): number {
    const { line } = this;
    const { current } = line;
    const { ply } = current;
    const position = this.#position;
    const ordering = this.#ordering;
    let end = position.generateMoves(ordering.moves, start, 0);
    let best = ply - WIN;
    if (futilityScore <= alpha) {
      best = futilityScore;
      end = ordering.removePassiveMoves(start, end);
    }
    // The hash move often causes a cutoff, so the other moves are scored only after it is searched.
    const firstToScore = ordering.moveToFront(hashMove, start, end) ? start + 1 : start;
    const firstLate = futilityScore === INFINITE ? end : start + 3 + depth * depth;
    let bestMove = NO_MOVE;
    let currentAlpha = alpha;
    for (let index = start; index < end; index++) {
      if (index === firstToScore) ordering.scoreMoves(index, end, current);
      if (index === firstLate && !isLoss(best)) end = ordering.removePassiveMoves(index, end);
      if (index === end) break;
      const move = index < firstToScore ? hashMove : ordering.pickBestMove(index, end);
      const triedCount = index - start;
      const isQuiet = position.cells[getToSquare(move)] === EMPTY;
      const reduction =
        triedCount > 0 && isQuiet && depth > 2
          ? this.#getReduction(move, depth, triedCount, beta - alpha > 1, ordering.getDepthAdjustment(index))
          : 0;

      const undoData = line.makeMove(move);
      let score = INFINITE;
      if (triedCount > 0) {
        if (reduction > 0)
          score = 0 - this.searchNode(depth - 1 - reduction, -1 - currentAlpha, 0 - currentAlpha, end, true);
        if (score > currentAlpha)
          score = 0 - this.searchNode(depth - 1, -1 - currentAlpha, 0 - currentAlpha, end, true);
      }
      if (triedCount === 0 || (score > currentAlpha && score < beta)) {
        score = 0 - this.searchNode(depth - 1, 0 - beta, 0 - currentAlpha, end, true);
      }
      line.unmakeMove(move, undoData);
      if (this.#budgetTracker.isExhausted) return 0;

      if (score > best) best = score;
      if (score <= currentAlpha) continue;
      currentAlpha = score;
      bestMove = move;
      if (score < beta) continue;
      if (isQuiet) ordering.recordCutoff(start, index, depth, current);
      break;
    }
    const bound = (best > alpha ? LOWER_BOUND : 0) | (best < beta ? UPPER_BOUND : 0);
    this.#table.storeEntry(current.low, current.high, bestMove, best, depth, bound, ply);
    return best;
  }

  /** Quiescence search: resolves captures and den threats before a static score is accepted. */
  #searchQuiescence(alpha: number, beta: number, start: number): number {
    if (this.#budgetTracker.countNode()) return 0;
    const { ply } = this.line.current;
    if (this.#position.countPieces(this.#position.turn) === 0) return ply - WIN;
    const staticScore = this.#getStaticScore();
    if (this.#evaluation.winsNow) return WIN - ply - 1;
    if (ply >= MAX_PLIES) return staticScore;
    const standPat = this.#evaluation.threatened ? ply + 2 - WIN : staticScore;
    return standPat >= beta ? standPat : this.#searchCaptures(0, standPat, alpha, beta, start);
  }

  /** Does not decrease `depth`, because every capture sequence is finite. */
  #searchCaptures(depth: number, standPat: number, alpha: number, beta: number, start: number): number {
    const { line } = this;
    const ordering = this.#ordering;
    const end = this.#position.generateMoves(ordering.moves, start, EMPTY);
    if (end - start > 1) ordering.scoreMoves(start, end, line.current);
    let best = standPat;
    for (let index = start; index < end && best < beta; index++) {
      const move = ordering.pickBestMove(index, end);
      const undoData = line.makeMove(move);
      const score = 0 - this.searchNode(depth, 0 - beta, 0 - Math.max(alpha, best), end, true);
      line.unmakeMove(move, undoData);
      if (this.#budgetTracker.isExhausted) return 0;
      if (score > best) best = score;
    }
    return best;
  }

  /** The score decays as the move limit approaches, so that the leading side seeks a capture. */
  #getStaticScore(): number {
    const { own, mover, matchups, patternSum, quietPlies } = this.line.current;
    const score =
      this.#evaluation.evaluatePosition(own, mover) + matchups + unpackScore(patternSum, this.#position.turn);
    const decay = (quietPlies * this.#decayPerPly) >> SCALE_BITS;
    return score - ((score * decay) >> SCALE_BITS);
  }

  #getReduction(
    move: number,
    depth: number,
    triedCount: number,
    isPrincipal: boolean,
    depthAdjustment: number,
  ): number {
    const position = this.#position;
    if (position.countPieces(0) + position.countPieces(1) <= MAX_ENDGAME_PIECES) return 0;
    const baseReduction = REDUCTIONS[(Math.min(depth, 31) << 5) | Math.min(triedCount, 31)];
    return Math.min(
      depth - 2,
      baseReduction - depthAdjustment - (this.#ordering.isPassive(move) ? 0 : 1) - (isPrincipal ? 1 : 0),
    );
  }

  #getTerminalScore(): number {
    const position = this.#position;
    const { ply } = this.line.current;
    if (position.countPieces(position.turn ^ 1) > 0) return ply - WIN;
    return position.countPieces(position.turn) > 0 ? WIN - ply : this.#getDrawScore();
  }

  #getDrawScore(): number {
    return (this.line.current.ply & 1) === 0 ? -CONTEMPT : CONTEMPT;
  }
}

/** Counts a search's nodes and time against its budget. */
export class BudgetTracker {
  nodes = 0;
  isExhausted = false;
  readonly #startedAt = performance.now();
  readonly #maxMs: number;
  readonly #maxNodes: number;
  readonly #nodesPerCheck: number;
  #nextCheck: number;

  /** The clock is read every `nodesPerCheck` nodes, so a search visits that many even if its time has expired. */
  constructor({ ms = Infinity, nodes = Infinity }: Budget, nodesPerCheck: number) {
    this.#maxMs = ms;
    this.#maxNodes = nodes;
    this.#nodesPerCheck = nodesPerCheck;
    this.#nextCheck = Math.min(nodesPerCheck, nodes);
  }

  get elapsedMs(): number {
    return performance.now() - this.#startedAt;
  }

  /** Counts a node, and returns whether the search must stop. */
  countNode(): boolean {
    if (++this.nodes >= this.#nextCheck) this.#checkBudget();
    return this.isExhausted;
  }

  #checkBudget(): void {
    this.#nextCheck = Math.min(this.nodes + this.#nodesPerCheck, this.#maxNodes);
    this.isExhausted = this.nodes >= this.#maxNodes || this.elapsedMs >= this.#maxMs;
  }
}
