import { requireEffectiveOptions } from '../../core/index.ts';
import { ladders } from './game.ts';
import type { Jump } from './jump-list.ts';
import { linkJumps } from './jumps.ts';
import { buildBoard, requireReachableGoal } from './options.ts';
import type { LaddersInput, LaddersOptions } from './types.ts';

/** All options except the board's size and jumps. */
export type HouseRules = Omit<LaddersInput, 'cells' | 'jumps' | 'twoWay'>;

/** Collects snakes, ladders and rules in any order. `build` checks them together. */
export class BoardBuilder {
  readonly #cells: number;
  readonly #jumps: Jump[] = [];
  #rules: HouseRules = {};

  constructor(cells = 100) {
    this.#cells = cells;
  }

  ladder(foot: number, top: number): this {
    return this.#addJump({ kind: 'ladder', from: foot, to: top, twoWay: false });
  }

  snake(head: number, tail: number): this {
    return this.#addJump({ kind: 'snake', from: head, to: tail, twoWay: false });
  }

  /** Adds a snake that leads from either end to the other. */
  twoWaySnake(head: number, tail: number): this {
    return this.#addJump({ kind: 'snake', from: head, to: tail, twoWay: true });
  }

  /** A ladder if it goes up, and a snake if it goes down. */
  jump(from: number, to: number): this {
    return to < from ? this.snake(from, to) : this.ladder(from, to);
  }

  rules(rules: HouseRules): this {
    this.#rules = { ...this.#rules, ...rules };
    return this;
  }

  /** Returns the board as frozen options, or throws `InvalidOptions` that names the invalid cells. */
  build(): LaddersOptions {
    const board = buildBoard(addJumps({ ...this.#rules, cells: this.#cells }, this.#jumps));
    requireReachableGoal(board);
    requireEffectiveOptions(ladders, board.options);
    for (const part of Object.values(board.options)) Object.freeze(part);
    return Object.freeze(board.options);
  }

  #addJump(jump: Jump): this {
    this.#jumps.push(jump);
    return this;
  }
}

/**
 * Adds `jumps` to `input`. They are validated first, because the `{ from: to }` form loses duplicates and
 * kinds.
 */
export function addJumps(input: LaddersInput, jumps: readonly Jump[]): LaddersInput {
  const { cells, chain } = buildBoard({ ...input, jumps: {}, twoWay: false }).options;
  linkJumps(jumps, cells, chain);
  const heads = jumps.filter(({ twoWay }) => twoWay).map(({ from }) => from);
  return {
    ...input,
    jumps: Object.fromEntries(jumps.map(({ from, to }) => [from, to])),
    ...(heads.length > 0 && { twoWay: heads }),
  };
}
