import type { Budget } from '../../../core/index.ts';
import { Position } from '../kernel/position.ts';
import { type JungleAction, makeFen, parseFen, toAction } from '../notation.ts';
import type { JungleState } from '../state.ts';
import { History } from './history.ts';
import { getPatterns } from './learned/patterns.ts';
import { INFINITE, isForced, MAX_PLIES, WIN } from './score.ts';
import { BudgetTracker, Search } from './search.ts';
import { TranspositionTable } from './transposition-table.ts';

const MAX_DEPTH = MAX_PLIES - 20;

export interface SearchRequest extends Budget {
  readonly depth?: number;
  /** Disables the learned evaluation. */
  readonly usesHandwrittenOnly?: boolean;
  /** Scores any repeated position as a draw. This wins more matches but makes scores less accurate. */
  readonly avoidsRepetition?: boolean;
  /** The root moves to search. On equal scores the earlier move wins. */
  readonly moves?: readonly number[];
  /** Returns points to add to a root move's score, to weaken play. Called once per move. */
  getBias?(): number;
  /** Called after each completed depth. */
  onDepth?(result: SearchResult): void;
}

export interface SearchResult {
  readonly action: JungleAction;
  /** For the side to move. */
  readonly score: number;
  /** The last completed depth. */
  readonly depth: number;
  readonly nodes: number;
  readonly ms: number;
}

interface Candidate {
  readonly move: number;
  readonly bonus: number;
}

const ASPIRATION_WINDOW = 25;
const MIN_ASPIRATION_DEPTH = 5;
/** Reductions can hide a shorter win, so the search continues this many plies beyond a forced result. */
const WIN_CONFIRMATION_PLIES = 4;
const MOVES_PER_CLOCK_CHECK = 8192;
const POSITION_RULE_COST = 4;

/** Finds the best move by iterative deepening. The transposition and history tables persist between searches. */
export class Engine {
  readonly #table: TranspositionTable;
  readonly #history = new History();

  /** The table takes 16 bytes for each of its `2 ** tableBits` entries. */
  constructor(tableBits = 18) {
    this.#table = new TranspositionTable(tableBits);
  }

  clearTables(): void {
    this.#table.clear();
    this.#history.clear();
  }

  /** Requires a legal move for the side to move. Does not modify `state`. */
  findBestMove(state: JungleState, request: SearchRequest): SearchResult {
    const { tables, maxMoves } = state.position;
    const nodeCost = maxMoves * (tables.variant.positionRules.length > 0 ? POSITION_RULE_COST : 1);
    const budgetTracker = new BudgetTracker(request, Math.ceil(MOVES_PER_CLOCK_CHECK / nodeCost));
    // The FEN round trip normalizes the piece order, so that the search does not depend on earlier moves.
    const position = new Position(tables, parseFen(tables, makeFen(state.position)));
    const candidates = (request.moves ?? state.listMoves()).map((move) => ({
      move,
      bonus: request.getBias?.() ?? 0,
    }));
    const search = new Search(position, state, {
      table: this.#table,
      history: this.#history,
      budgetTracker,
      patterns: request.usesHandwrittenOnly ? undefined : getPatterns(position),
      avoidsRepetition: request.avoidsRepetition ?? false,
    });
    const root = new RootSearch(search, budgetTracker, candidates);
    const buildResult = (depth: number): SearchResult => ({
      action: toAction(tables.variant.board, candidates[0].move),
      score: root.score,
      depth,
      nodes: budgetTracker.nodes,
      ms: budgetTracker.elapsedMs,
    });

    this.#table.startSearch();
    let depth = 0;
    while (depth < Math.min(request.depth ?? MAX_DEPTH, MAX_DEPTH) && root.searchDepth(depth + 1)) {
      depth++;
      request.onDepth?.(buildResult(depth));
      if (isForced(root.score) && depth >= WIN - Math.abs(root.score) + WIN_CONFIRMATION_PLIES) break;
    }
    return buildResult(depth);
  }
}

/** Searches the root moves, and keeps the best one at index 0. */
class RootSearch {
  score = 0;
  readonly #search: Search;
  readonly #budgetTracker: BudgetTracker;
  readonly #candidates: Candidate[];

  constructor(search: Search, budgetTracker: BudgetTracker, candidates: Candidate[]) {
    this.#search = search;
    this.#budgetTracker = budgetTracker;
    this.#candidates = candidates;
  }

  /**
   * Searches an aspiration window around the previous score, and widens it on a fail high or low. Returns false
   * if the budget is exhausted.
   */
  searchDepth(depth: number): boolean {
    let window = depth < MIN_ASPIRATION_DEPTH || isForced(this.score) ? 2 * INFINITE : ASPIRATION_WINDOW;
    for (let estimate = this.score; ; window *= 3) {
      const alpha = Math.max(estimate - window, -INFINITE);
      const beta = Math.min(estimate + window, INFINITE);
      estimate = this.#searchWindow(depth, alpha, beta);
      if (this.#budgetTracker.isExhausted) return false;
      if (estimate > alpha && estimate < beta) return true;
      if (isForced(estimate)) window = INFINITE;
    }
  }

  #searchWindow(depth: number, alpha: number, beta: number): number {
    const candidates = this.#candidates;
    let best = -INFINITE;
    for (let index = 0; index < candidates.length && best < beta; index++) {
      const candidate = candidates[index];
      const currentAlpha = Math.max(alpha, best);
      let score = this.#searchCandidate(
        candidate,
        depth,
        currentAlpha,
        index === 0 ? beta : currentAlpha + 1,
      );
      if (index > 0 && score > currentAlpha && score < beta)
        score = this.#searchCandidate(candidate, depth, currentAlpha, beta);
      if (this.#budgetTracker.isExhausted) break;
      best = Math.max(best, score);
      if (score <= currentAlpha) continue;
      candidates.unshift(...candidates.splice(index, 1));
      this.score = score;
    }
    return best;
  }

  /** The bonus shifts both the window and the score. Forced results are not shifted. */
  #searchCandidate({ move, bonus }: Candidate, depth: number, alpha: number, beta: number): number {
    const addBonus = (score: number, points: number): number => (isForced(score) ? score : score + points);
    const { line } = this.#search;
    const undoData = line.makeMove(move);
    const replyScore = this.#search.searchNode(
      depth - 1,
      0 - addBonus(beta, 0 - bonus),
      0 - addBonus(alpha, 0 - bonus),
      0,
      true,
    );
    line.unmakeMove(move, undoData);
    return addBonus(0 - replyScore, bonus);
  }
}
