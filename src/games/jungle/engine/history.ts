const STEP_BITS = 14;
const STEP_MASK = (1 << STEP_BITS) - 1;
const CONTINUATION_BITS = 16;
const CONTINUATION_MASK = (1 << CONTINUATION_BITS) - 1;
const COUNT_BITS = 13;
const HASH_MULTIPLIER = 0x9e3779b1;

/** Hashes a move's piece, target and direction into a history index. Indices can collide on a large board. */
export function getStepIndex(fromRow: number, toRow: number): number {
  const distance = (toRow - fromRow) | 0;
  const isSideways = ((distance + 1) & ~2) === 0;
  return ((toRow << 2) | (distance >>> 31) | (isSideways ? 2 : 0)) & STEP_MASK;
}

/** Returns the offset in the continuation table of the moves that follow `step`. */
export function getContinuationOffset(step: number): number {
  return Math.imul(step, HASH_MULTIPLIER) >>> (32 - CONTINUATION_BITS);
}

/** The history heuristic for quiet moves, with continuation history for the two previous plies. */
export class History {
  readonly #steps = new Int16Array(1 << STEP_BITS);
  readonly #continuations = new Int16Array(1 << CONTINUATION_BITS);

  clear(): void {
    this.#steps.fill(0);
    this.#continuations.fill(0);
  }

  getScore(step: number, replyOffset: number, followUpOffset: number): number {
    const continuations = this.#continuations;
    return (
      (this.#steps[step] +
        continuations[(replyOffset + step) & CONTINUATION_MASK] +
        continuations[(followUpOffset + step) & CONTINUATION_MASK]) |
      0
    );
  }

  addReward(step: number, replyOffset: number, followUpOffset: number, reward: number): void {
    updateCount(this.#steps, step, reward);
    updateCount(this.#continuations, (replyOffset + step) & CONTINUATION_MASK, reward);
    updateCount(this.#continuations, (followUpOffset + step) & CONTINUATION_MASK, reward);
  }
}

/** The increment shrinks as the count's magnitude grows, which bounds the count. */
function updateCount(counts: Int16Array, index: number, reward: number): void {
  counts[index] += reward - ((counts[index] * Math.abs(reward)) >> COUNT_BITS);
}
