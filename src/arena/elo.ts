/** Results against opponents, each figure with its 95% interval. */
export interface Strength {
  /** From 0 to 1: a win counts 1 and a draw a half. */
  readonly score: number;
  readonly scoreInterval: readonly [number, number];
  /**
   * The rating difference that the score implies. A score of 0 or 1 is moved inward by half a point to keep it
   * finite.
   */
  readonly elo: number;
  /** An end is `null` if it is unbounded. */
  readonly eloInterval: readonly [number | null, number | null];
}

const Z_95 = 1.959964;
/** Pseudo-observations of maximum variance, which keep the interval wide when a few rounds agree by chance. */
const PRIOR_ROUNDS = 2;

/**
 * Accumulates points by round. The matches of a round share their random draws and opening, so they are not
 * independent. The Wilson interval therefore uses an effective sample size: the number of Bernoulli trials that
 * would give the variance observed between rounds.
 */
export class ScoreSample {
  #roundCount = 0;
  #points = 0;
  #pairings = 0;
  #pointsSquared = 0;
  #pairingsSquared = 0;
  #products = 0;

  addRound(points: number, pairings: number): void {
    this.#roundCount++;
    this.#points += points;
    this.#pairings += pairings;
    this.#pointsSquared += points ** 2;
    this.#pairingsSquared += pairings ** 2;
    this.#products += points * pairings;
  }

  getStrength(): Strength | undefined {
    if (this.#roundCount === 0) return undefined;
    const score = this.#points / this.#pairings;
    const [low, high] = getWilsonInterval(score, this.#getEffectiveSampleSize(score));
    const continuityCorrection = 0.5 / Math.max(2, this.#pairings);
    return {
      score,
      scoreInterval: [low, high],
      elo: toElo(Math.min(1 - continuityCorrection, Math.max(continuityCorrection, score))),
      eloInterval: [low === 0 ? null : toElo(low), high === 1 ? null : toElo(high)],
    };
  }

  #getEffectiveSampleSize(score: number): number {
    const rounds = this.#roundCount;
    const bernoulliVariance = score * (1 - score);
    if (bernoulliVariance === 0) return rounds;
    const residuals = this.#pointsSquared - 2 * score * this.#products + score ** 2 * this.#pairingsSquared;
    const varianceRatio = residuals / (this.#pairings / rounds) ** 2 / bernoulliVariance;
    return (rounds * (rounds - 1 + PRIOR_ROUNDS)) / (varianceRatio + PRIOR_ROUNDS);
  }
}

function getWilsonInterval(score: number, sampleSize: number): [number, number] {
  const shrinkage = Z_95 ** 2 / sampleSize;
  const centre = (score + shrinkage / 2) / (1 + shrinkage);
  const halfWidth = Math.sqrt(shrinkage * score * (1 - score) + shrinkage ** 2 / 4) / (1 + shrinkage);
  return [score === 0 ? 0 : centre - halfWidth, score === 1 ? 1 : centre + halfWidth];
}

function toElo(score: number): number {
  return 400 * Math.log10(score / (1 - score));
}
