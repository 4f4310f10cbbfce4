import { type Draw, shuffled } from '../../core/index.ts';
import type { Board } from './board.ts';
import type { Point, Size } from './geometry.ts';
import type { Start } from './maze.ts';
import type { Pantry } from './pantry.ts';

const MAX_ATTEMPTS = 400;

/** Battlesnake's start positions. On a very small board it may return fewer than `seatCount`. */
export function pickBattlesnakeStarts(board: Board, seatCount: number, draw: Draw): Start[] {
  const points = hasFixedPoints(board)
    ? shuffleFixedPoints(board, draw)
    : pickEvenPoints(board, seatCount, draw);
  return points.slice(0, seatCount).map(({ x, y }) => ({ x, y, heading: 'up' }));
}

export function spawnInitialBattlesnakeFood(pantry: Pantry): void {
  const { heads, options } = pantry;
  if (!hasFixedPoints(options)) {
    for (const _ of heads) pantry.placeAtRandom('normal');
    return;
  }
  const centre = getCentre(options);
  const isCrowded = heads.length > 4 && options.width < 11;
  for (const head of isCrowded ? [] : heads) {
    const candidates = getOuterDiagonals(head, centre, options).filter((point) => pantry.isFree(point));
    if (candidates.length > 0) pantry.place('normal', candidates[pantry.draw(candidates.length)]);
  }
  pantry.place('normal', centre);
}

function hasFixedPoints({ width, height }: Size): boolean {
  return width === height && width >= 7;
}

/** Rounds y up because Battlesnake counts rows from the bottom. This matters on a board of even height. */
function getCentre({ width, height }: Size): Point {
  return { x: Math.floor((width - 1) / 2), y: Math.ceil((height - 1) / 2) };
}

function shuffleFixedPoints(size: Size, draw: Draw): Point[] {
  const { x, y } = getCentre(size);
  const lastIndex = size.width - 2;
  const corners = shuffled(
    [toPoint(1, 1), toPoint(1, lastIndex), toPoint(lastIndex, 1), toPoint(lastIndex, lastIndex)],
    draw,
  );
  const midpoints = shuffled(
    [toPoint(1, y), toPoint(x, 1), toPoint(lastIndex, y), toPoint(x, lastIndex)],
    draw,
  );
  return draw(2) === 0 ? corners.concat(midpoints) : midpoints.concat(corners);
}

/** Picks random cells of one checkerboard parity, because only snakes of equal parity can collide head-on. */
function pickEvenPoints(board: Board, seatCount: number, draw: Draw): Point[] {
  const centre = board.toCell(getCentre(board));
  const cells = new Set<number>();
  for (let attempt = 0; attempt < MAX_ATTEMPTS && cells.size < seatCount; attempt++) {
    const cell = draw(board.cellCount);
    const { x, y } = board.toPoint(cell);
    if ((x + board.height - 1 - y) % 2 === 0 && cell !== centre && !board.closedCells.has(cell))
      cells.add(cell);
  }
  return [...cells].map((cell) => board.toPoint(cell));
}

function getOuterDiagonals(head: Point, centre: Point, { width, height }: Size): Point[] {
  const isFurther = (from: number, to: number, middle: number): boolean => (to - from) * (from - middle) > 0;
  const [left, right, top, bottom] = [head.x - 1, head.x + 1, head.y - 1, head.y + 1];
  return [toPoint(left, top), toPoint(left, bottom), toPoint(right, top), toPoint(right, bottom)]
    .filter(({ x, y }) => isFurther(head.x, x, centre.x) || isFurther(head.y, y, centre.y))
    .filter(({ x, y }) => (x > 0 && x < width - 1) || (y > 0 && y < height - 1));
}

function toPoint(x: number, y: number): Point {
  return { x, y };
}
