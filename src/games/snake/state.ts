import type { Seat } from '../../core/index.ts';
import { type Board, FOOD_FLAG, Occupancy } from './board.ts';
import type { FoodKind } from './food-kinds.ts';
import {
  type Area,
  type Cell,
  containsPoint,
  DIRECTIONS,
  type Direction,
  type Heading,
  NO_CELL,
  toHeading,
} from './geometry.ts';
import type { Layout } from './maze.ts';
import type { SnakeOptions } from './options.ts';

export const FULL_HEALTH = 100;

export type Cause =
  | 'wall-collision'
  | 'snake-self-collision'
  | 'snake-collision'
  | 'head-collision'
  | 'out-of-health'
  | 'hazard'
  | 'forfeit';

export interface Death {
  readonly cause: Cause;
  /** The seat of the snake that it collided with, which may be its own. */
  readonly by: Seat | null;
  readonly tick: number;
}

interface Food {
  readonly cell: Cell;
  readonly kind: string;
  /** The tick at the end of which it spawned. */
  readonly spawned: number;
  /** The last tick in which it can be eaten. */
  readonly expires: number | null;
}

/** A snake as serializable data. */
export interface SnakeRecord {
  /** Head first, without duplicates. A dead snake retains the cells it occupied before its last move. */
  readonly body: readonly Cell[];
  /** The target length. While it exceeds `body.length`, the tail does not move. */
  readonly length: number;
  readonly heading: Direction;
  readonly health: number;
  readonly score: number;
  readonly death: Death | null;
}

/** A position as serializable data. Cells are encoded as `y * width + x`. */
export interface SnakeSnapshot {
  readonly tick: number;
  readonly snakes: readonly SnakeRecord[];
  readonly food: readonly Food[];
  /** The numbers of food items spawned and eaten so far. */
  readonly served: number;
  readonly eaten: number;
  /** A cell deals hazard damage once for each occurrence in this list. */
  readonly hazards: readonly Cell[];
  /** On a shrinking board, every cell outside this area is also a hazard. */
  readonly safe: Area | null;
}

export interface Snake {
  readonly seat: Seat;
  readonly body: Body;
  length: number;
  heading: Heading;
  health: number;
  score: number;
  death: Death | null;
  /** Valid within a tick: the cell that the head is entering, and the number of cells that the tail has vacated. */
  target: Cell;
  vacatedCount: number;
}

/** The options and the immutable data derived from them. */
export interface MatchConfig {
  readonly options: SnakeOptions;
  readonly layout: Layout;
  readonly board: Board;
  readonly foodKinds: Readonly<Record<string, FoodKind>>;
}

export interface SnakeState {
  readonly config: MatchConfig;
  readonly occupancy: Occupancy;
  readonly snakes: readonly Snake[];
  /** The snakes on the board, and their seats. A snake that dies remains here until collisions are resolved. */
  living: readonly Snake[];
  active: readonly Seat[];
  tick: number;
  food: Food[];
  /** No food expires before this tick. */
  nextExpiry: number;
  served: number;
  eaten: number;
  readonly hazards: readonly Cell[];
  readonly hazardCounts: ReadonlyMap<Cell, number> | undefined;
  safe: Area | null;
}

export function restoreState(config: MatchConfig, snapshot: SnakeSnapshot): SnakeState {
  const { tick, food, served, eaten, hazards, safe } = snapshot;
  const occupancy = new Occupancy(config.board);
  const snakes = snapshot.snakes.map(({ body, length, heading, health, score, death }, seat): Snake => {
    if (!death) for (const cell of body) occupancy.add(cell, seat + 1);
    return {
      seat,
      body: new Body(body),
      length,
      heading: toHeading(heading),
      health,
      score,
      death,
      target: NO_CELL,
      vacatedCount: 0,
    };
  });
  for (const { cell } of food) occupancy.add(cell, FOOD_FLAG);
  const living = snakes.filter(({ death }) => !death);
  return {
    config,
    occupancy,
    snakes,
    living,
    active: living.map(({ seat }) => seat),
    tick,
    food: [...food],
    nextExpiry: 0,
    served,
    eaten,
    hazards,
    hazardCounts: hazards.length > 0 ? countOccurrences(hazards) : undefined,
    safe,
  };
}

export function createSnapshot({
  tick,
  snakes,
  food,
  served,
  eaten,
  hazards,
  safe,
}: SnakeState): SnakeSnapshot {
  return { tick, snakes: snakes.map(toSnakeRecord), food, served, eaten, hazards, safe };
}

/** The multiplier of `hazardDamage` on `cell`. */
export function countHazards({ hazardCounts, safe, config }: SnakeState, cell: Cell): number {
  const isOutside = safe !== null && !containsPoint(safe, config.board.toPoint(cell));
  return (hazardCounts?.get(cell) ?? 0) + (isOutside ? 1 : 0);
}

export function toSnakeRecord({ body, length, heading, health, score, death }: Snake): SnakeRecord {
  return { body: body.toArray(), length, heading: DIRECTIONS[heading], health, score, death };
}

function countOccurrences(cells: readonly Cell[]): Map<Cell, number> {
  const counts = new Map<Cell, number>();
  for (const cell of cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  return counts;
}

/** The cells of a snake in a ring buffer, so that both ends change in constant time. */
class Body {
  size: number;
  /** The length is a power of two, so a bit mask wraps an index. */
  #ring: Cell[];
  #headIndex = 0;

  constructor(cellsFromHead: readonly Cell[]) {
    this.size = cellsFromHead.length;
    this.#ring = createRingBuffer(cellsFromHead);
  }

  get head(): Cell {
    return this.#ring[this.#headIndex];
  }

  /** Index 0 is the head. */
  at(index: number): Cell {
    return this.#ring[(this.#headIndex + index) & (this.#ring.length - 1)];
  }

  /** Removes `vacatedCount` cells from the tail and adds `head`. */
  advance(head: Cell, vacatedCount: number): void {
    this.size -= vacatedCount;
    if (this.size === this.#ring.length) {
      this.#ring = createRingBuffer(this.toArray());
      this.#headIndex = 0;
    }
    this.#headIndex = (this.#headIndex - 1) & (this.#ring.length - 1);
    this.#ring[this.#headIndex] = head;
    this.size++;
  }

  toArray(): Cell[] {
    const cells: Cell[] = [];
    for (let index = 0; index < this.size; index++) cells.push(this.at(index));
    return cells;
  }
}

/** Copies `cells` into the smallest ring buffer with capacity for one more cell. */
function createRingBuffer(cells: readonly Cell[]): Cell[] {
  const ring: Cell[] = new Array(1 << (32 - Math.clz32(cells.length))).fill(0);
  for (let index = 0; index < cells.length; index++) ring[index] = cells[index];
  return ring;
}
