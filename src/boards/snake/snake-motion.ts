import type { Point, SnakeInView, SnakeView } from '../../games/snake/index.ts';
import { clamp, lerp } from '../motion.ts';

export const DIRECTION_VECTORS = {
  right: { x: 1, y: 0 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
  up: { x: 0, y: -1 },
} as const;

/** A snake's rendered position at one instant. */
export interface Pose {
  readonly trail: Trail;
  /** Fractional indexes into the trail. */
  readonly head: number;
  readonly tail: number;
  /** The head's remaining offset from the trail after its target changed. */
  readonly drift: Point;
  /** In radians, clockwise from the right. */
  readonly angle: number;
}

/** A snake that is further behind its target than this snaps to it. */
const MAX_LAG_CELLS = 6;
const CORRECTION_MS = 45;
const MIN_MOTION_MS = 50;
const MAX_DRIFT_CELLS = 2.2;
/** How far a head moves into the obstacle that it hits, in cells. */
const IMPACT_CELLS = 0.2;
const ZERO_OFFSET: Point = { x: 0, y: 0 };

/** Interpolates one snake towards its latest view. */
export class SnakeMotion {
  snake: SnakeInView;
  #tick: number;
  #moveCount: number;
  #trail: Trail;
  /** The distances, in cells, of the head and tail from their targets at `#startTime`. They reach 0 at `#endTime`. */
  #lag = { head: 0, tail: 0 };
  #startTime = 0;
  #endTime = 0;
  #correction = { since: Number.NEGATIVE_INFINITY, drift: ZERO_OFFSET, angle: 0 };

  constructor(snake: SnakeInView, view: SnakeView) {
    this.snake = snake;
    this.#tick = view.tick;
    this.#moveCount = countMoves(snake, view);
    this.#trail = new Trail(snake.body, view);
  }

  /** The time at which all motion ends. */
  get endTime(): number {
    return Math.max(this.#endTime, this.#correction.since + CORRECTION_MS * 5);
  }

  /** A later tick is reached after `ms`. A corrected view of the same tick keeps the existing deadline. */
  setTarget(snake: SnakeInView, view: SnakeView, now: number, ms: number): void {
    const previous = this.snake;
    const isSameHead = snake.body[0].x === previous.body[0].x && snake.body[0].y === previous.body[0].y;
    const isSameTick = view.tick === this.#tick;
    const previousPose = this.getPose(now);
    const newMoveCount = countMoves(snake, view) - this.#moveCount;
    this.snake = snake;
    this.#tick = view.tick;
    this.#moveCount += newMoveCount;
    const isSameShape = snake.body.length === previous.body.length && snake.heading === previous.heading;
    if (newMoveCount === 0 && isSameHead && isSameShape && snake.alive === previous.alive) return;

    const { body } = snake;
    const isContinuous =
      newMoveCount >= 0 && newMoveCount <= body.length && previousPose.head + newMoveCount <= MAX_LAG_CELLS;
    const head = isContinuous ? previousPose.head + newMoveCount : 0;
    const tail = isContinuous ? previousPose.tail + newMoveCount - (body.length - 1) : 0;
    const vacatedCells = isContinuous
      ? this.#trail.cells.slice(body.length - newMoveCount, Math.ceil(previousPose.tail) + 1)
      : [];
    this.#trail = new Trail(vacatedCells.length > 0 ? body.concat(vacatedCells) : body, view);
    this.#lag = { head, tail };
    this.#startTime = now;
    this.#endTime = isSameTick ? Math.max(this.#endTime, now + MIN_MOTION_MS) : now + ms;

    const [to] = this.#trail.getPoints(head);
    const [from] = previousPose.trail.getPoints(previousPose.head);
    const drift = { x: from.x + previousPose.drift.x - to.x, y: from.y + previousPose.drift.y - to.y };
    const isNear = Math.hypot(drift.x, drift.y) < MAX_DRIFT_CELLS;
    const turn = previousPose.angle - getAngle(snake);
    this.#correction = {
      since: now,
      drift: isNear ? drift : ZERO_OFFSET,
      angle: Math.atan2(Math.sin(turn), Math.cos(turn)),
    };
  }

  getPose(now: number): Pose {
    const remaining =
      now >= this.#endTime ? 0 : clamp((this.#endTime - now) / (this.#endTime - this.#startTime), 0, 1);
    const head = this.#lag.head * remaining;
    const decay = Math.exp(-Math.max(0, now - this.#correction.since) / CORRECTION_MS);
    const { drift, angle } = this.#correction;
    const { death, heading, body } = this.snake;
    const impactOffset = death?.cause.endsWith('collision') ? IMPACT_CELLS * (1 - decay) : 0;
    return {
      trail: this.#trail,
      head,
      tail: Math.max(head, body.length - 1 + this.#lag.tail * remaining),
      drift: {
        x: drift.x * decay + DIRECTION_VECTORS[heading].x * impactOffset,
        y: drift.y * decay + DIRECTION_VECTORS[heading].y * impactOffset,
      },
      angle: getAngle(this.snake) + angle * decay,
    };
  }
}

/** A snake does not move in the tick in which it dies. A forfeit happens between ticks, after that tick's move. */
function countMoves({ death }: SnakeInView, { tick }: SnakeView): number {
  return death ? death.tick - (death.cause === 'forfeit' ? 0 : 1) : tick;
}

function getAngle({ heading }: SnakeInView): number {
  return Math.atan2(DIRECTION_VECTORS[heading].y, DIRECTION_VECTORS[heading].x);
}

/** In cells. A cell's centre has integer coordinates. */
export type Line = readonly [x0: number, y0: number, x1: number, y1: number];

type Terrain = Pick<SnakeView, 'width' | 'height' | 'portals'>;

const STEPS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
] as const;

/**
 * The cells that a snake occupies or has just vacated, head first. A position on it is a fractional index. Across a
 * wrapping edge or a portal, a link consists of two disconnected lines: one leaving and one arriving.
 */
class Trail {
  readonly cells: readonly Point[];
  readonly #terrain: Terrain;

  constructor(cells: readonly Point[], terrain: Terrain) {
    this.cells = cells;
    this.#terrain = terrain;
  }

  /** Calls `visit` for each straight line between the positions `from` and `to`, in order. */
  forEachLine(from: number, to: number, visit: (...line: Line) => void): void {
    const { cells } = this;
    const last = cells.length - 1;
    if (from >= last) visit(cells[last].x, cells[last].y, cells[last].x, cells[last].y);
    for (let index = Math.floor(from); index < last && (index < to || index <= from); index++) {
      const start = Math.max(0, from - index);
      const end = Math.min(1, to - index);
      const a = cells[index];
      const b = cells[index + 1];
      if (Math.abs(a.x - b.x) + Math.abs(a.y - b.y) === 1) {
        visit(lerp(a.x, b.x, start), lerp(a.y, b.y, start), lerp(a.x, b.x, end), lerp(a.y, b.y, end));
        continue;
      }
      const [dx, dy] = this.#inferStep(b, a);
      visit(a.x - dx * start, a.y - dy * start, a.x - dx * end, a.y - dy * end);
      visit(b.x + dx * (1 - start), b.y + dy * (1 - start), b.x + dx * (1 - end), b.y + dy * (1 - end));
    }
  }

  /** One point, or during a crossing two: the arriving point, then the leaving point. */
  getPoints(position: number): Point[] {
    const points: Point[] = [];
    this.forEachLine(position, position, (x, y) => points.push({ x, y }));
    return points;
  }

  /** Infers the direction in which a snake moved from `origin` to the non-adjacent cell `destination`. */
  #inferStep(origin: Point, destination: Point): readonly [number, number] {
    const { width, height, portals } = this.#terrain;
    const isStepTo = (from: Point, dx: number, dy: number, to: Point): boolean =>
      (from.x + dx + width) % width === to.x && (from.y + dy + height) % height === to.y;
    const isOutside = (x: number, y: number): boolean => x < 0 || y < 0 || x >= width || y >= height;
    return (
      STEPS.find(([dx, dy]) =>
        portals.some((ends) =>
          ends.some(
            (end, side) => isStepTo(origin, dx, dy, end) && isStepTo(ends[1 - side], dx, dy, destination),
          ),
        ),
      ) ??
      STEPS.find(([dx, dy]) => isStepTo(origin, dx, dy, destination)) ??
      // A custom boundary can lead anywhere, but the step always starts at an edge.
      STEPS.find(([dx, dy]) => isOutside(origin.x + dx, origin.y + dy)) ?? [0, 0]
    );
  }
}
