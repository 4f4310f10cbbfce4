import { CLOSED_FLAG, FOOD_FLAG } from './board.ts';
import type { SnakeEffects } from './events.ts';
import { type Cell, isInside, NO_CELL, type Point } from './geometry.ts';
import type { SnakeOptions } from './options.ts';
import type { SnakeState } from './state.ts';

/** The API available to a spawn rule. It never places food on a snake, a wall, a portal or other food. */
export class Pantry {
  readonly #state: SnakeState;
  readonly #fx: SnakeEffects;

  constructor(state: SnakeState, fx: SnakeEffects) {
    this.#state = state;
    this.#fx = fx;
  }

  get options(): SnakeOptions {
    return this.#state.config.options;
  }

  /** 0 during setup. */
  get tick(): number {
    return this.#state.tick;
  }

  /** The number of food items spawned so far in this match. */
  get served(): number {
    return this.#state.served;
  }

  /** The heads of the living snakes. */
  get heads(): Point[] {
    return this.#state.living.map(({ body }) => this.#state.config.board.toPoint(body.head));
  }

  /** The number of food items of `kind` on the board, or of all kinds if `kind` is omitted. */
  count(kind?: string): number {
    const { food } = this.#state;
    return kind === undefined
      ? food.length
      : food.reduce((sum, item) => sum + (item.kind === kind ? 1 : 0), 0);
  }

  /** A random integer from 0 to `bound - 1`. The result is recorded in the match log. */
  draw(bound: number): number {
    return this.#fx.draw(bound);
  }

  isFree(point: Point): boolean {
    const { board } = this.#state.config;
    return isInside(point, board) && this.#state.occupancy.at(board.toCell(point)) === 0;
  }

  /** Returns false and changes nothing if the cell at `point` is not free. */
  place(kind: string, point: Point): boolean {
    return this.isFree(point) && this.#spawnFood(kind, this.#state.config.board.toCell(point));
  }

  /** Picks a free cell uniformly. Returns false if there is none. */
  placeAtRandom(kind: string): boolean {
    return this.#spawnFood(kind, this.#state.occupancy.pickFreeCell(this.#fx.draw));
  }

  /** Like `placeAtRandom`, but excludes the cells that a head could enter in the next tick. */
  placeAwayFromHeads(kind: string): boolean {
    const { occupancy, config, living } = this.#state;
    const reserved: Cell[] = [];
    for (const { body } of living) {
      for (let heading = 0; heading < 4; heading++) {
        const cell = config.board.getNeighbour(body.head, heading);
        if (cell === NO_CELL) continue;
        occupancy.add(cell, CLOSED_FLAG);
        reserved.push(cell);
      }
    }
    const chosen = occupancy.pickFreeCell(this.#fx.draw);
    for (const cell of reserved) occupancy.remove(cell, CLOSED_FLAG);
    return this.#spawnFood(kind, chosen);
  }

  #spawnFood(kind: string, cell: Cell): boolean {
    if (cell === NO_CELL) return false;
    const state = this.#state;
    const { foodKinds, options, board } = state.config;
    if (!Object.hasOwn(foodKinds, kind))
      throw new TypeError(
        `kind must be one of ${Object.keys(foodKinds).join(', ')}, got "${kind}" from a spawn rule.`,
      );
    const { lifetime } = foodKinds[kind];
    const expires = lifetime === null ? null : state.tick + (options.lifetime ?? lifetime);
    if (expires !== null) state.nextExpiry = Math.min(state.nextExpiry, expires);
    state.food.push({ cell, kind, spawned: state.tick, expires });
    state.occupancy.add(cell, FOOD_FLAG);
    state.served++;
    if (this.#fx.wantsEvents) this.#fx.emit({ type: 'spawn', at: board.toPoint(cell), kind });
    return true;
  }
}
