import type { Jump } from '../../games/ladders/index.ts';
import { clamp } from '../motion.ts';

/** In cells, from the top left of the whole board. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Board geometry. Rows alternate in direction from the bottom left. Cell 0, if present, has its own row below. */
export interface Grid {
  readonly cells: number;
  readonly columns: number;
  /** The rows of numbered cells. */
  readonly rows: number;
  readonly height: number;
  /** The height of the viewport, in rows. */
  readonly visibleRows: number;
}

/** The visible range of rows. SVG y coordinates are relative to `top`, which keeps them small. */
export interface Viewport {
  readonly top: number;
  readonly bottom: number;
}

const MAX_UNSCROLLED_CELLS = 256;
const SCROLLING_GRID_SIZE = 10;

export function createGrid(cells: number, hasCellZero: boolean): Grid {
  const scrolls = cells > MAX_UNSCROLLED_CELLS;
  const columns = scrolls ? SCROLLING_GRID_SIZE : Math.max(Math.min(cells, 4), Math.ceil(Math.sqrt(cells)));
  const rows = Math.ceil(cells / columns);
  const height = rows + (hasCellZero ? 1 : 0);
  return { cells, columns, rows, height, visibleRows: scrolls ? SCROLLING_GRID_SIZE : height };
}

export function getCellCenter({ columns, rows }: Grid, cell: number): Point {
  if (cell === 0) return { x: 0.5, y: rows + 0.5 };
  const row = Math.floor((cell - 1) / columns);
  const offset = (cell - 1) % columns;
  return { x: (row % 2 === 0 ? offset : columns - 1 - offset) + 0.5, y: rows - row - 0.5 };
}

/** Returns the numbered cell nearest to a point. */
export function getCellAt({ cells, columns, rows }: Grid, { x, y }: Point): number {
  const row = rows - 1 - clamp(Math.floor(y), 0, rows - 1);
  const column = clamp(Math.floor(x), 0, columns - 1);
  return Math.min(cells, row * columns + (row % 2 === 0 ? column : columns - 1 - column) + 1);
}

export function listVisibleCells({ cells, columns, rows }: Grid, { top, bottom }: Viewport): number[] {
  const first = Math.max(0, rows - bottom) * columns + 1;
  const last = Math.min(cells, (rows - top) * columns);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** The center line of a snake or ladder, used both to draw it and to animate a token along it. */
export interface JumpCurve {
  readonly length: number;
  /** Returns the point at `distance` from the jump's `from` cell, displaced sideways by `lateralOffset`. */
  getPoint(distance: number, lateralOffset?: number): Point;
  /** Returns the range of distances inside `viewport`. A jump can span thousands of rows. */
  getVisibleRange(viewport: Viewport): [number, number];
}

const BEND_LENGTH = 1.25;

export function buildJumpCurve(grid: Grid, { kind, from, to }: Omit<Jump, 'twoWay'>): JumpCurve {
  const start = getCellCenter(grid, from);
  const end = getCellCenter(grid, to);
  const length = Math.hypot(end.x - start.x, end.y - start.y) || 1;
  const [dx, dy] = [(end.x - start.x) / length, (end.y - start.y) / length];
  const frequency = (Math.PI * Math.max(2, Math.round(length / BEND_LENGTH))) / length;
  const amplitude = kind === 'ladder' ? 0 : Math.min(0.27, length * 0.11) * (from % 2 === 0 ? 1 : -1);
  return {
    length,
    getPoint(distance, lateralOffset = 0) {
      const slope = amplitude * frequency * Math.cos(distance * frequency);
      const normalOffset = lateralOffset / Math.hypot(1, slope);
      const u = distance - slope * normalOffset;
      const v = amplitude * Math.sin(distance * frequency) + normalOffset;
      return { x: start.x + dx * u - dy * v, y: start.y + dy * u + dx * v };
    },
    getVisibleRange({ top, bottom }) {
      if (dy === 0) return [0, length];
      const [a, b] = [top - 1, bottom + 1].map((y) => clamp((y - start.y) / dy, 0, length));
      return [Math.min(a, b), Math.max(a, b)];
    },
  };
}
