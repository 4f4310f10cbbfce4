import { type Budget, IllegalAction, type Match, type Ruleset, Simulation } from '../../core/index.ts';
import type { Hint, ReviewedMove } from './engine/review.ts';
import { countPaths } from './kernel/perft.ts';
import type { JungleSnapshot } from './notation.ts';
import type { JungleGame } from './rules.ts';
import type { JungleState } from './state.ts';

export interface AnalysisSettings {
  /** The search budget per move. The default is deterministic and takes under 0.1 s. */
  readonly budget?: Budget;
  /** Called after each move is scored, with the total move count. A returned promise is awaited. */
  onMove?(move: ReviewedMove, moves: number): void | Promise<void>;
}

const HINT_BUDGET: Budget = { nodes: 1_000_000, ms: 1000 };
const REVIEW_BUDGET: Budget = { nodes: 150_000 };

/** Returns the engine's best move. The search blocks the thread, so in a browser call it from a worker. */
export async function hint(match: SnapshotSource & Pick<Match, 'outcome'>, budget?: Budget): Promise<Hint> {
  if (match.outcome) throw new IllegalAction('match-over', 'The match is over.');
  const state = copyState(match);
  const { computeHint } = await import('./engine/review.ts');
  return computeHint(state, getLimitedBudget(budget) ?? HINT_BUDGET);
}

/** Scores every move of `match` up to its current step. Like `hint`, it blocks the thread. */
export async function analyze(
  match: Pick<Match<JungleGame>, 'ruleset' | 'toRecord'>,
  { budget, onMove }: AnalysisSettings = {},
): Promise<ReviewedMove[]> {
  const actions = match.toRecord().steps.flatMap((step) => {
    if ('inputs' in step) return step.inputs.filter((input) => input !== null);
    return 'action' in step ? [step.action] : [];
  });
  const { state } = Simulation.start(match.ruleset);
  const { reviewMoves } = await import('./engine/review.ts');
  const reviewedMoves: ReviewedMove[] = [];
  for (const move of reviewMoves(state, actions, getLimitedBudget(budget) ?? REVIEW_BUDGET)) {
    reviewedMoves.push(move);
    await onMove?.(move, actions.length);
  }
  return reviewedMoves;
}

function getLimitedBudget(budget: Budget | undefined): Budget | undefined {
  return (budget?.ms ?? budget?.nodes) === undefined ? undefined : budget;
}

/**
 * Counts the move sequences of exactly `depth` plies from a match's position. It ignores repetition and the
 * move limit.
 */
export function perft(match: SnapshotSource, depth: number): number {
  return countPaths(copyState(match).position, depth);
}

/** A `Match` or `Runner` of Jungle or of a variant. */
interface SnapshotSource {
  readonly ruleset: Ruleset<JungleGame>;
  readonly state: JungleSnapshot;
}

/** Returns a mutable copy of a match's state. */
function copyState({ ruleset, state }: SnapshotSource): JungleState {
  return Simulation.restore(ruleset, { step: 0, state, forfeited: [] }).state;
}
