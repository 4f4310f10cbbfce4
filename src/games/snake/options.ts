import type { Point } from './geometry.ts';
import { buildMazeLayout, type Layout, type Portal, type Start } from './maze.ts';

/** The options with all defaults applied. docs/snake.md lists their limits and defaults. */
export interface SnakeOptions {
  readonly preset: string;
  readonly width: number;
  readonly height: number;
  /** `walls`, `wrap`, or the name of a custom boundary. */
  readonly boundary: string;
  /** The rows of a maze. They determine `width` and `height`. */
  readonly maze: readonly string[] | null;
  readonly portals: readonly Portal[];
  /** By seat. If there are fewer starts than seats, `placement` is used instead. */
  readonly starts: readonly Start[];
  readonly placement: 'symmetric' | 'battlesnake';
  readonly startLength: number;
  /** `none`, `uniform`, `weighted`, `extras`, `queue`, `battlesnake`, or the name of a custom spawn rule. */
  readonly spawn: string;
  /** The number of food items that the spawn rule maintains on the board. */
  readonly foodCount: number;
  /** For the `battlesnake` spawn rule: the probability per tick of one extra food item, in percent. */
  readonly foodChance: number;
  readonly weights: Readonly<Record<string, number>>;
  readonly queue: readonly QueuedFood[];
  readonly afterQueue: 'survival' | 'random';
  /** Overrides the lifetime of every food kind that expires. */
  readonly lifetime: number | null;
  readonly growth: 'at-once' | 'next-tick' | 'always';
  readonly reversal: 'ignored' | 'allowed';
  readonly headOn: 'both-die' | 'longer-wins';
  /** Whether health decreases by 1 per tick. */
  readonly hunger: boolean;
  readonly hazardDamage: number;
  /** The interval, in ticks, at which the safe area loses a row or column. */
  readonly shrinkEvery: number | null;
  readonly fillWins: boolean;
  /** Whether the match continues when only one of several snakes is alive. */
  readonly playOn: boolean;
  readonly maxTicks: number | null;
  readonly tickMs: number;
  /** Milliseconds subtracted from `tickMs` for each food item eaten, down to `minTickMs`. */
  readonly speedUp: number;
  readonly minTickMs: number;
}

export interface QueuedFood extends Point {
  /** Defaults to `normal`. */
  readonly kind?: string;
}

/** The options that a caller passes. Omitted ones come from the preset. */
export interface SnakeInput extends Partial<Omit<SnakeOptions, 'maze'>> {
  readonly maze?: string | readonly string[] | null;
}

export function getLayout({ maze, width, height, portals, starts }: SnakeOptions): Layout {
  if (!maze) return { width, height, walls: [], hazards: [], portals, starts };
  const mazeLayout = buildMazeLayout(maze);
  return {
    ...mazeLayout,
    portals: [...mazeLayout.portals, ...portals],
    starts: starts.length > 0 ? starts : mazeLayout.starts,
  };
}

export function countOpenCells({ width, height, walls, portals }: Layout): number {
  return width * height - walls.length - 2 * portals.length;
}
