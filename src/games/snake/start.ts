import { allSeats, type Draw, shuffled } from '../../core/index.ts';
import { pickBattlesnakeStarts } from './battlesnake-start.ts';
import { type Board, Occupancy } from './board.ts';
import {
  type Cell,
  DIRECTIONS,
  isInside,
  NO_CELL,
  reverseHeading,
  type Size,
  toHeading,
} from './geometry.ts';
import type { Start } from './maze.ts';
import { FULL_HEALTH, type MatchConfig, type SnakeRecord, type SnakeSnapshot } from './state.ts';

const MAX_LOOKAHEAD_CELLS = 10;

/** The position before the initial food is spawned. */
export function createInitialSnapshot(config: MatchConfig, seatCount: number, draw: Draw): SnakeSnapshot {
  const { board, layout, options } = config;
  const starts = chooseStarts(config, seatCount, draw);
  const occupied = new Set(starts.map((start) => board.toCell(start)));
  const snakes = starts.map((start): SnakeRecord => {
    const isStacked = options.placement === 'battlesnake';
    const body = buildBody(board, start, isStacked ? 1 : options.startLength, occupied);
    const { heading } = start;
    return { body, length: options.startLength, heading, health: FULL_HEALTH, score: 0, death: null };
  });
  return {
    tick: 0,
    snakes,
    food: [],
    served: 0,
    eaten: 0,
    hazards: layout.hazards.map((point) => board.toCell(point)),
    safe: options.shrinkEvery === null ? null : { x: 0, y: 0, width: board.width, height: board.height },
  };
}

function chooseStarts(
  { board, layout, options }: MatchConfig,
  seatCount: number,
  draw: Draw,
): readonly Start[] {
  if (layout.starts.length >= seatCount) return layout.starts.slice(0, seatCount);
  const isSymmetric = options.placement === 'symmetric';
  const preferred = isSymmetric
    ? getSymmetricStarts(board, seatCount)
    : pickBattlesnakeStarts(board, seatCount, draw);
  const open = preferred.filter(
    (start) => isInside(start, board) && !board.closedCells.has(board.toCell(start)),
  );
  const fits = new Set(open.map((start) => board.toCell(start))).size === seatCount;
  const starts = fits ? preferred : getEvenlySpacedStarts(board, seatCount);
  // When some starts may be better than others, assign them to seats at random.
  return seatCount > 1 && (!fits || (isSymmetric && seatCount > 2)) ? shuffled(starts, draw) : starts;
}

/** One start and its rotations and reflections, all facing inwards. */
function getSymmetricStarts({ width, height }: Size, seatCount: number): Start[] {
  if (seatCount === 1) return [{ x: Math.floor(width / 4), y: Math.floor(height / 2), heading: 'right' }];
  const getInset = (side: number): number => Math.min(2, Math.floor(side / 5));
  const getLaneIndex = (side: number): number => Math.floor((side - 1) / 3);
  const left: Start = { x: getInset(width), y: getLaneIndex(height), heading: 'right' };
  const top: Start = { x: width - 1 - getLaneIndex(width), y: getInset(height), heading: 'down' };
  return [left, top, { ...left, y: height - 1 - left.y }, { ...top, x: width - 1 - top.x }]
    .flatMap((start) => [
      start,
      {
        x: width - 1 - start.x,
        y: height - 1 - start.y,
        heading: DIRECTIONS[reverseHeading(toHeading(start.heading))],
      },
    ])
    .slice(0, seatCount);
}

/** Spaces the starts evenly over the open cells. It works on any board with at least `seatCount` of them. */
function getEvenlySpacedStarts(board: Board, seatCount: number): Start[] {
  const occupancy = new Occupancy(board);
  const cells = allSeats(seatCount).map((seat) =>
    occupancy.findNthFreeCell(Math.floor(((seat + 0.5) * board.openCellCount) / seatCount)),
  );
  return cells.map((cell) => {
    const lines = DIRECTIONS.map((_, heading) =>
      claimLine(board, cell, heading, MAX_LOOKAHEAD_CELLS, new Set(cells)),
    );
    const lengths = lines.map((line) => line.length);
    return { ...board.toPoint(cell), heading: DIRECTIONS[lengths.lastIndexOf(Math.max(...lengths))] };
  });
}

/**
 * Extends the body straight back from the head while cells are free. The snake gains any missing length as it
 * moves.
 */
function buildBody(board: Board, start: Start, length: number, occupied: Set<Cell>): Cell[] {
  const head = board.toCell(start);
  return [head, ...claimLine(board, head, reverseHeading(toHeading(start.heading)), length - 1, occupied)];
}

/** Returns up to `maxLength` free cells in a line from `cell`, and adds them to `occupied`. */
function claimLine(
  board: Board,
  cell: Cell,
  heading: number,
  maxLength: number,
  occupied: Set<Cell>,
): Cell[] {
  const line: Cell[] = [];
  for (
    let next = board.getNeighbour(cell, heading);
    next !== NO_CELL && !occupied.has(next);
    next = board.getNeighbour(next, heading)
  ) {
    if (line.length === maxLength) break;
    line.push(next);
    occupied.add(next);
  }
  return line;
}
