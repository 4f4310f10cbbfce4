import type { Chain } from './chain.ts';
import {
  computeMoments,
  computeRemainingTurns,
  factorizeChain,
  NEGLIGIBLE,
  type RemainingTurns,
  solveDepartures,
} from './elimination.ts';
import { PositionDistribution } from './position-distribution.ts';
import { NO_TAIL, type Tail, TurnDistribution } from './turn-distribution.ts';

export interface Solution {
  readonly lengths: TurnDistribution;
  /** Among the games that end. */
  readonly mean: number;
  readonly variance: number;
  /** The expected number of throws from each cell. */
  readonly departures: Float64Array;
  /** False if the work limit was reached, and the rest of the distribution is a fitted curve. */
  readonly exact: boolean;
}

const MAX_WORK = 6e8;
const MAX_TURNS = 200_000;
/** A prime, so that a board with a short period is not mistaken for converged. */
const TURNS_BETWEEN_CHECKS = 31;
/** The error allowed in P(T <= t). */
const TOLERANCE = 1e-8;
const DROPPED_PROBABILITY = 1e-13;
const MAX_FITTED_TURNS = 4e6;

/**
 * The moments come from the chain's linear equations. The distribution comes from iterating the position
 * distribution until all games have ended or the finishing rate has converged.
 */
export function solveChain(chain: Chain): Solution {
  const factors = factorizeChain(chain);
  if (!factors) return solveByIteration(chain);
  const moments = computeMoments(chain, factors);
  const atStart = new Float64Array(chain.size);
  atStart[chain.start] = 1;
  const { finishing, mean, variance } = computeRemainingTurns(moments, atStart, chain.start, chain.start);
  const distribution = new PositionDistribution(
    chain,
    Math.max(NEGLIGIBLE, (DROPPED_PROBABILITY * finishing) / mean || 0),
  );
  const { head, remaining, exact } = iterateUntilConverged(distribution, () =>
    computeRemainingTurns(moments, distribution.probabilities, distribution.low, distribution.high),
  );
  const tail = exact ? buildGeometricTail(remaining) : appendFittedCurve(head, remaining);
  const departures = solveDepartures(factors, chain.start);
  return { lengths: new TurnDistribution(head, tail), mean, variance, departures, exact };
}

/**
 * The fallback when factorization fails. Many long jumps also make the chain mix quickly, so iteration
 * converges early.
 */
function solveByIteration(chain: Chain): Solution {
  const distribution = new PositionDistribution(chain, NEGLIGIBLE);
  const departures = new Float64Array(chain.size);
  const { head, remaining, exact } = iterateUntilConverged(
    distribution,
    () => extrapolateCurrentRate(distribution),
    departures,
  );
  const lengths = new TurnDistribution(head, buildGeometricTail(remaining));
  const [mean, variance] = lengths.getMeanAndVariance();
  const nextTurn = new Float64Array(chain.size);
  distribution.advanceTurn(nextTurn);
  nextTurn.forEach((count, cell) => {
    departures[cell] += count * remaining.mean;
  });
  return { lengths, mean, variance, departures, exact };
}

function iterateUntilConverged(
  distribution: PositionDistribution,
  getRemainingTurns: () => RemainingTurns,
  departures?: Float64Array,
): { head: number[]; remaining: RemainingTurns; exact: boolean } {
  const head = [0];
  let finished = 0;
  let previous: RemainingTurns | undefined;
  for (;;) {
    let firstFinished = 0;
    for (let turn = 0; turn < TURNS_BETWEEN_CHECKS; turn++) {
      distribution.advanceTurn(departures);
      if (turn === 0) firstFinished = distribution.finished;
      head.push(distribution.finished);
      finished += distribution.finished;
    }
    const remaining = getRemainingTurns();
    // At a constant finishing rate, the mean is constant and its reciprocal is the fraction that finishes next
    // turn.
    const rateError = previous
      ? Math.abs(remaining.mean / previous.mean - 1) +
        Math.abs((firstFinished * previous.mean) / previous.finishing - 1)
      : 1;
    const unfinishedFraction = remaining.finishing / (finished + remaining.finishing);
    const exact = remaining.finishing === 0 || unfinishedFraction * Math.min(1, rateError) <= TOLERANCE;
    const isOverBudget =
      distribution.work > MAX_WORK || head.length > MAX_TURNS || remaining.mean === Number.POSITIVE_INFINITY;
    if (exact || isOverBudget) return { head, remaining, exact };
    previous = remaining;
  }
}

function extrapolateCurrentRate({ probabilities, finished, trapped }: PositionDistribution): RemainingTurns {
  const playing = probabilities.reduce((sum, probability) => sum + probability, 0);
  const leaving = finished + trapped;
  const mean = (playing + leaving) / Math.max(leaving, NEGLIGIBLE);
  const finishing = finished > 0 ? (playing * finished) / leaving : playing;
  return { finishing, mean, variance: mean * (mean - 1), skewness: 2 };
}

function buildGeometricTail({ finishing, mean }: RemainingTurns): Tail {
  return finishing > 0 ? { mass: finishing, rate: Math.min(1, Math.max(NEGLIGIBLE, 1 / mean)) } : NO_TAIL;
}

/** Continues `head` with the shifted gamma curve of this mean, variance and skewness, if that has a peak. */
function appendFittedCurve(head: number[], remaining: RemainingTurns): Tail {
  const { finishing, mean, variance } = remaining;
  const deviation = Math.sqrt(variance);
  const skewness = Math.max(remaining.skewness, 1e-4);
  const span = Math.ceil(mean + (7 + 7 * skewness) * deviation);
  if (!(skewness < 2 && span < MAX_FITTED_TURNS)) return buildGeometricTail(remaining);
  const shape = 4 / skewness ** 2;
  const curve = new Float64Array(span).map((_, index) => {
    const excess = (index + 1 - mean) / (deviation * Math.sqrt(shape));
    return excess > -1 ? Math.exp((shape - 1) * Math.log1p(excess) - shape * excess) : 0;
  });
  const area = curve.reduce((sum, height) => sum + height, 0);
  for (const height of curve) head.push((finishing * height) / area);
  return NO_TAIL;
}
