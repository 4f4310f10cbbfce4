import type { Area, Point, Size } from '../../games/snake/index.ts';
import { clamp } from '../motion.ts';

/** In CSS pixels. A board that would need cells below the minimum scrolls instead, with `SCROLLING_CELL_PX` cells. */
const MIN_CELL_PX = 7;
const SCROLLING_CELL_PX = 20;
const MAX_CELL_PX = 72;

/** The visible area of the board, in cells, and its scale on the canvas. */
export interface Camera extends Area {
  /** An integer number of device pixels, which keeps the grid sharp. */
  readonly cellPx: number;
  readonly isScrolling: boolean;
}

/** `container` is in CSS pixels. A scrolling camera centres on `focus`, clamped to the board's edges. */
export function createCamera(board: Size, container: Size, pixelRatio: number, focus: Point): Camera {
  const fittedCellPx = Math.min(container.width / board.width, container.height / board.height, MAX_CELL_PX);
  const isScrolling = fittedCellPx < MIN_CELL_PX;
  const cellPx = Math.max(1, Math.floor((isScrolling ? SCROLLING_CELL_PX : fittedCellPx) * pixelRatio));
  const countVisibleCells = (cellCount: number, pixels: number): number =>
    clamp(Math.floor((pixels * pixelRatio) / cellPx), 1, cellCount);
  const [width, height] = [
    countVisibleCells(board.width, container.width),
    countVisibleCells(board.height, container.height),
  ];
  const getOrigin = (centre: number, visibleCount: number, cellCount: number): number =>
    Math.round(clamp(centre + 0.5 - visibleCount / 2, 0, cellCount - visibleCount) * cellPx) / cellPx;
  return {
    x: getOrigin(focus.x, width, board.width),
    y: getOrigin(focus.y, height, board.height),
    width,
    height,
    cellPx,
    isScrolling,
  };
}

/** Sets the transform so that the unit is one cell and integer coordinates are cell centres. */
export function applyCamera(context: CanvasRenderingContext2D, { x, y, cellPx }: Camera): void {
  context.setTransform(cellPx, 0, 0, cellPx, (0.5 - x) * cellPx, (0.5 - y) * cellPx);
}

export function isVisible({ x, y, width, height }: Camera, pointX: number, pointY: number): boolean {
  return pointX > x - 2 && pointX < x + width + 1 && pointY > y - 2 && pointY < y + height + 1;
}
