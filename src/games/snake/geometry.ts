/** (0, 0) is the top-left cell: `right` is x + 1, and `down` is y + 1. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** A rectangle of cells. `x` and `y` are its top-left cell. */
export interface Area extends Point, Size {}

export const DIRECTIONS = ['up', 'down', 'left', 'right'] as const;

export type Direction = (typeof DIRECTIONS)[number];

/** A direction's index in `DIRECTIONS`. The rules and bots use this representation. */
export type Heading = number;

/** A point encoded as `y * width + x`. */
export type Cell = number;

/** The result of a step into a wall or off the board. */
export const NO_CELL = -1;

export const STEP_X: readonly number[] = [0, 0, -1, 1];
export const STEP_Y: readonly number[] = [-1, 1, 0, 0];

export function toHeading(direction: Direction): Heading {
  return direction === 'up' ? 0 : direction === 'down' ? 1 : direction === 'left' ? 2 : 3;
}

export function reverseHeading(heading: Heading): Heading {
  return heading ^ 1;
}

export function isInside({ x, y }: Point, { width, height }: Size): boolean {
  return x >= 0 && x < width && y >= 0 && y < height;
}

export function containsPoint(area: Area, { x, y }: Point): boolean {
  return isInside({ x: x - area.x, y: y - area.y }, area);
}

/** The non-overlapping rectangles that cover the board outside `inner`. */
export function getSurroundingAreas(inner: Area, { width, height }: Size): Area[] {
  const right = inner.x + inner.width;
  const bottom = inner.y + inner.height;
  return [
    { x: 0, y: 0, width, height: inner.y },
    { x: 0, y: inner.y, width: inner.x, height: inner.height },
    { x: right, y: inner.y, width: width - right, height: inner.height },
    { x: 0, y: bottom, width, height: height - bottom },
  ].filter((area) => area.width > 0 && area.height > 0);
}

export function formatPoint({ x, y }: Point): string {
  return `(${x}, ${y})`;
}

export function toCell({ x, y }: Point, { width }: Size): Cell {
  return y * width + x;
}

export function toPoint(cell: Cell, { width }: Size): Point {
  return { x: cell % width, y: Math.floor(cell / width) };
}

/** Maps a point outside the board to the point where the head re-enters. Any other result is a wall collision. */
export type Boundary = (outside: Point, size: Size) => Point | undefined;

export const boundaries = {
  walls: () => undefined,
  wrap: ({ x, y }, { width, height }) => ({ x: (x + width) % width, y: (y + height) % height }),
} satisfies Record<string, Boundary>;
