import type { Budget } from '../../../core/index.ts';
import type { JungleAction } from '../notation.ts';
import type { Ending, JungleState } from '../state.ts';
import type { Side } from '../variant/board.ts';
import { Engine, type SearchResult } from './engine.ts';
import { getPliesToWin, isForced, WIN } from './score.ts';

/** The evaluation of a position from White's perspective. */
export interface Assessment {
  /** Points, of which a cat is 200 to 250. A forced result is ±10,000. */
  readonly score: number;
  /** White's expected result, from 0 to 1. Use this value for graphs. */
  readonly chance: number;
  /** Plies until White wins by force, negative for Black, counted from before the move. Otherwise null. */
  readonly winIn: number | null;
}

export interface Hint extends Assessment {
  readonly action: JungleAction;
  readonly depth: number;
}

export type Verdict = 'best' | 'good' | 'inaccuracy' | 'mistake' | 'blunder';

/** A played move, with the evaluation of the resulting position. */
export interface ReviewedMove extends Hint {
  /** The step number, counted from 1. */
  readonly step: number;
  readonly seat: Side;
  readonly verdict: Verdict;
  /** The decrease in the mover's expected result, from 0 to 1. */
  readonly loss: number;
  /** A better move, or null if the search found none. */
  readonly better: Hint | null;
}

const FORCED_SCORE = 10_000;
/** The lead that makes a win e times as likely as a loss. */
const CHANCE_SCALE = 350;
const VERDICTS: readonly [minLoss: number, Verdict][] = [
  [0.2, 'blunder'],
  [0.12, 'mistake'],
  [0.06, 'inaccuracy'],
  [0, 'good'],
];

export function computeHint(state: JungleState, budget: Budget): Hint {
  return toHint(new Engine().findBestMove(state, budget), state.turn);
}

/** Plays `actions` on `state`. Each move is scored by a search of the resulting position. */
export function* reviewMoves(
  state: JungleState,
  actions: readonly JungleAction[],
  budget: Budget,
): Generator<ReviewedMove> {
  const engine = new Engine();
  let next: SearchResult | undefined;
  for (const [index, action] of actions.entries()) {
    const seat = state.turn;
    const best = next ?? engine.findBestMove(state, budget);
    state.play(action);
    const ending = state.getEnding();
    next = ending ? undefined : engine.findBestMove(state, budget);
    const score = next ? toParentScore(next.score) : getEndingScore(ending as Ending, seat);
    const move = { step: index + 1, seat, ...toHint({ action, score, depth: (next?.depth ?? 0) + 1 }, seat) };
    if (action === best.action || score >= best.score) {
      yield { ...move, verdict: 'best', loss: 0, better: null };
    } else {
      const loss = toWinChance(best.score) - toWinChance(score);
      const verdict = VERDICTS.find(([minLoss]) => loss >= minLoss)?.[1] ?? 'good';
      yield { ...move, verdict, loss, better: toHint(best, seat) };
    }
  }
}

function toParentScore(enemyScore: number): number {
  return (isForced(enemyScore) ? Math.sign(enemyScore) : 0) - enemyScore;
}

function getEndingScore({ winner }: Ending, mover: Side): number {
  if (winner === null) return 0;
  return winner === mover ? WIN - 1 : 1 - WIN;
}

function toHint(
  { action, score, depth }: Pick<SearchResult, 'action' | 'score' | 'depth'>,
  side: Side,
): Hint {
  const whiteScore = side === 0 ? score : 0 - score;
  return {
    action,
    score: isForced(score) ? Math.sign(whiteScore) * FORCED_SCORE : whiteScore,
    chance: toWinChance(whiteScore),
    winIn: getPliesToWin(whiteScore),
    depth,
  };
}

function toWinChance(score: number): number {
  return 1 / (1 + Math.exp(-score / CHANCE_SCALE));
}
