import { type Area, getSurroundingAreas, type Point, type Size, toPoint } from './geometry.ts';
import type { Portal } from './maze.ts';
import { type SnakeRecord, type SnakeSnapshot, type SnakeState, toSnakeRecord } from './state.ts';

/** Everything needed to draw a position. Its size depends on the snakes, food and walls, not on the board's area. */
export interface SnakeView extends Size {
  readonly tick: number;
  /** Milliseconds until the next tick. */
  readonly tickMs: number;
  /** Whether a snake can cross the edges. */
  readonly wrap: boolean;
  /** Whether health can decrease under these options, and so should be displayed. */
  readonly showHealth: boolean;
  readonly walls: readonly Point[];
  /** A head that enters one end exits past the other end with the same heading. */
  readonly portals: readonly Portal[];
  readonly hazards: readonly Area[];
  /** By seat. A dead snake occupies no cells: its `body` is its position before the last move. */
  readonly snakes: readonly SnakeInView[];
  readonly food: readonly FoodInView[];
}

export interface SnakeInView extends Omit<SnakeRecord, 'body'> {
  /** Head first, without duplicates. Consecutive points are not adjacent where the snake wraps or crosses a portal. */
  readonly body: readonly Point[];
  readonly alive: boolean;
}

export interface FoodInView extends Point {
  readonly kind: string;
  readonly points: number;
  /** The tick at the end of which it spawned. */
  readonly spawned: number;
  /** The last tick in which it can be eaten, or null. */
  readonly expires: number | null;
}

export function buildView(state: SnakeState): SnakeView {
  const { board, layout, options, foodKinds } = state.config;
  return {
    width: board.width,
    height: board.height,
    tick: state.tick,
    tickMs: getTickMs(state),
    wrap: options.boundary !== 'walls',
    showHealth: options.hunger || state.safe !== null || state.hazards.length > 0,
    walls: layout.walls,
    portals: layout.portals,
    hazards: getHazardAreas(state, board),
    snakes: state.snakes.map(toSnakeRecord).map((snake) => ({
      ...snake,
      body: snake.body.map((cell) => board.toPoint(cell)),
      alive: !snake.death,
    })),
    food: state.food.map(({ cell, ...item }) => ({
      ...board.toPoint(cell),
      ...item,
      points: foodKinds[item.kind].points,
    })),
  };
}

export function getTickMs({ config, eaten }: SnakeState): number {
  const { tickMs, speedUp, minTickMs } = config.options;
  return Math.max(Math.min(minTickMs, tickMs), Math.round(tickMs - eaten * speedUp));
}

export function getHazardAreas(
  { hazards, safe }: Pick<SnakeSnapshot, 'hazards' | 'safe'>,
  size: Size,
): Area[] {
  const cellAreas = hazards.map((cell) => ({ ...toPoint(cell, size), width: 1, height: 1 }));
  return safe ? [...cellAreas, ...getSurroundingAreas(safe, size)] : cellAreas;
}
