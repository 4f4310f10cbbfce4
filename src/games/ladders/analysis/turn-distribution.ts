export interface HistogramBar {
  readonly from: number;
  readonly to: number;
  readonly probability: number;
}

/**
 * A geometric tail after the listed turns: total probability `mass`, and probability `rate` of finishing per
 * turn.
 */
export interface Tail {
  readonly mass: number;
  readonly rate: number;
}

export const NO_TAIL: Tail = { mass: 0, rate: 1 };

/** Probabilities within this relative tolerance are equal, so that rounding errors do not break ties. */
const TIE_TOLERANCE = 1e-12;
const UNLISTED_PROBABILITY = 1e-9;
const MAX_LISTED_TURNS = 100_000;
const MAX_BARS = 30;
const HISTOGRAM_QUANTILES = [0.0005, 0.99];

/** The distribution of T, the number of turns that one player needs. */
export class TurnDistribution {
  /** The chance that T is finite. */
  readonly total: number;
  readonly #head: readonly number[];
  readonly #last: number;
  readonly #tail: Tail;
  readonly #cumulative: number[];

  /** `head[t]` is the chance that T = t. */
  constructor(head: readonly number[], tail: Tail) {
    let sum = 0;
    this.#head = head;
    this.#last = head.length - 1;
    this.#tail = tail;
    this.#cumulative = head.map((chance) => (sum += chance));
    this.total = Math.min(1, sum + tail.mass);
  }

  /** Returns the smallest t with P(T <= t) >= `probability`. */
  getQuantile(probability: number): number | null {
    const listed = this.#cumulative.findIndex((sum) => sum >= probability * (1 - TIE_TOLERANCE));
    if (listed >= 0) return listed;
    if (probability > this.total * (1 - TIE_TOLERANCE)) return null;
    const { mass, rate } = this.#tail;
    const needed = (probability * (1 - TIE_TOLERANCE) - this.#cumulative[this.#last]) / mass;
    return this.#last + Math.max(1, Math.ceil(Math.log1p(-needed) / Math.log1p(-rate)));
  }

  getMode(): number | null {
    let best = 0;
    for (let turns = 1; turns <= this.#last + 1; turns++) {
      if (this.#getProbability(turns) > this.#getProbability(best) * (1 + TIE_TOLERANCE)) best = turns;
    }
    return best > 0 ? best : null;
  }

  /** Mean and variance among the games that end. */
  getMeanAndVariance(): [number, number] {
    const { mass, rate } = this.#tail;
    const tailMean = this.#last + 1 / rate;
    const computeExpectation = (getValue: (turns: number) => number, inTail: number): number =>
      this.#head.reduce((sum, chance, turns) => sum + chance * getValue(turns), mass * inTail) / this.total;
    const mean = computeExpectation((turns) => turns, tailMean);
    return [
      mean,
      computeExpectation((turns) => (turns - mean) ** 2, (tailMean - mean) ** 2 + (1 - rate) / rate ** 2),
    ];
  }

  /** A seat wins in turn t if the seats before it need more than t turns, and those after it at least t. */
  getWinChances(seats: number): number[] {
    return Array.from({ length: seats }, (_, before) => {
      const after = seats - 1 - before;
      let chance = 0;
      for (let turns = 1; turns <= this.#last; turns++) {
        const own = this.#head[turns];
        if (own > 0)
          chance += own * this.#getSurvival(turns) ** before * this.#getSurvival(turns - 1) ** after;
      }
      return chance + this.#getTailWinChance(before, after);
    });
  }

  /** Returns P(T = t) by index t. The tail is truncated by `UNLISTED_PROBABILITY` and `MAX_LISTED_TURNS`. */
  listProbabilities(): number[] {
    const list = [...this.#head];
    const end = this.getQuantile(this.total * (1 - UNLISTED_PROBABILITY)) ?? 0;
    while (list.length <= Math.min(end, MAX_LISTED_TURNS)) list.push(this.#getProbability(list.length));
    return list;
  }

  /** Returns bars of equal, rounded width that cover the range `HISTOGRAM_QUANTILES` of the games that end. */
  buildHistogram(): HistogramBar[] {
    const [low, high] = HISTOGRAM_QUANTILES.map((probability) => this.getQuantile(probability * this.total));
    if (this.total === 0 || low === null || high === null) return [];
    const width = roundUpWidth((high - low + 1) / (MAX_BARS - 1));
    const bars: HistogramBar[] = [];
    for (let below = Math.floor((low - 1) / width) * width; below < high; below += width) {
      const to = below + width;
      bars.push({ from: below + 1, to, probability: this.#getCumulative(to) - this.#getCumulative(below) });
    }
    return bars;
  }

  #getProbability(turns: number): number {
    if (turns <= this.#last) return this.#head[turns];
    const { mass, rate } = this.#tail;
    return mass * rate * (1 - this.#getTailCumulative(turns - this.#last - 1));
  }

  #getCumulative(turns: number): number {
    if (turns <= this.#last) return this.#cumulative[turns];
    return this.#cumulative[this.#last] + this.#tail.mass * this.#getTailCumulative(turns - this.#last);
  }

  #getSurvival(turns: number): number {
    return Math.max(0, 1 - this.#cumulative[turns]);
  }

  /** Returns 1 - (1 - rate)^turns, without loss of precision for a small `rate`. */
  #getTailCumulative(turns: number): number {
    return turns === 0 ? 0 : -Math.expm1(turns * Math.log1p(-this.#tail.rate));
  }

  /**
   * Each opponent either never finishes or is also in the tail. `ways[n]` is the probability that n opponents
   * are in the tail and that those who move first do not finish in their next turn. The rest is a geometric
   * series.
   */
  #getTailWinChance(before: number, after: number): number {
    const { mass, rate } = this.#tail;
    let ways = [1];
    for (let opponentIndex = 0; opponentIndex < before + after; opponentIndex++) {
      const racing = opponentIndex < before ? mass * (1 - rate) : mass;
      ways = [...ways, 0].map((way, count, all) => way * (1 - this.total) + (all[count - 1] ?? 0) * racing);
    }
    return ways.reduce(
      (sum, way, rivals) => sum + way * mass * (rate / this.#getTailCumulative(rivals + 1)),
      0,
    );
  }
}

/** Returns the smallest of 1, 2, 5, 10, 20, … that is at least `minWidth`. */
function roundUpWidth(minWidth: number): number {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(minWidth)));
  return power * ([1, 2, 5].find((digit) => digit * power >= minWidth) ?? 10);
}
