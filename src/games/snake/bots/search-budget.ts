import type { Budget } from '../../../core/index.ts';

const DEFAULT_NODE_LIMIT = 5000;
/** Reserves the rest of the time to unwind the search and return a move. */
const USABLE_TIME_FRACTION = 0.9;

/** The remaining time and node budget for one move. A node is one simulated tick. */
export class SearchBudget {
  readonly #deadline: number;
  readonly #nodesBetweenClockReads: number;
  #remainingNodes: number;
  #nodesUntilClockRead: number;

  constructor({ ms, nodes }: Budget, nodesBetweenClockReads: number) {
    this.#deadline = performance.now() + (ms ?? Infinity) * USABLE_TIME_FRACTION;
    this.#remainingNodes = nodes ?? (ms === undefined ? DEFAULT_NODE_LIMIT : Infinity);
    this.#nodesBetweenClockReads = nodesBetweenClockReads;
    this.#nodesUntilClockRead = nodesBetweenClockReads;
  }

  get isExhausted(): boolean {
    return this.#remainingNodes <= 0;
  }

  countNode(): void {
    this.#remainingNodes--;
    if (--this.#nodesUntilClockRead > 0) return;
    this.#nodesUntilClockRead = this.#nodesBetweenClockReads;
    if (performance.now() > this.#deadline) this.#remainingNodes = 0;
  }
}
