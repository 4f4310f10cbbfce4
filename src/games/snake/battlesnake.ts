import { GridplayError, getRuleset, type Ruleset } from '../../core/index.ts';
import { SNAKE_MASK } from './board.ts';
import { snake } from './game.ts';
import {
  type Cell,
  DIRECTIONS,
  type Direction,
  formatPoint,
  isInside,
  type Point,
  type Size,
  STEP_X,
  STEP_Y,
  toCell,
  toPoint,
} from './geometry.ts';
import { MAX_SEATS } from './options-schema.ts';
import { battlesnakePresets } from './presets.ts';
import type { SnakeVariant } from './rules.ts';
import type { SnakeRecord, SnakeSnapshot } from './state.ts';
import { getHazardAreas } from './view.ts';

/** A board in Battlesnake's format: (0, 0) is bottom-left, and a growing snake repeats its tail segment. */
export interface BattlesnakeState<S extends BattlesnakeSnake = BattlesnakeSnake> extends Size {
  readonly turn?: number;
  readonly food: readonly Point[];
  readonly hazards?: readonly Point[];
  readonly snakes: readonly S[];
}

export interface BattlesnakeSnake {
  readonly id: string;
  readonly health: number;
  readonly body: readonly Point[];
}

export interface BattlesnakeSnakeResult extends BattlesnakeSnake {
  /** Each is an empty string where it does not apply. */
  readonly eliminatedCause: string;
  readonly eliminatedBy: string;
}

export interface BattlesnakeSettings {
  /** `standard` (the default), `solo`, `royale`, `wrapped`, `constrictor` or `wrapped_constrictor`. */
  readonly ruleset?: string;
  readonly hazardDamagePerTurn?: number;
}

/** Plays one Battlesnake turn without adding food or hazards. A missing or invalid move keeps the heading. */
export function stepBattlesnake(
  state: BattlesnakeState,
  moves: Readonly<Record<string, unknown>>,
  settings: BattlesnakeSettings = {},
): { food: readonly Point[]; snakes: readonly BattlesnakeSnakeResult[] } {
  const { ruleset, snapshot } = fromBattlesnake(state, settings);
  const { restore, tick, snapshot: save } = ruleset.rules as Required<typeof ruleset.rules>;
  const ids = state.snakes.map(({ id }) => id);
  const inputs = ids.map((id) => DIRECTIONS.find((direction) => direction === moves[id]) ?? null);
  const draft = restore(snapshot);
  tick?.(draft, inputs, { draw: () => 0, emit: () => undefined, wantsEvents: false });
  const { food, snakes } = toBattlesnake({ ...save(draft), hazards: [] }, state, ids);
  return { food, snakes };
}

/** Lists every snake by seat, including eliminated ones. Omits walls and portals, which Battlesnake lacks. */
export function toBattlesnake(
  snapshot: SnakeSnapshot,
  { width, height }: Size,
  ids: readonly string[] = snapshot.snakes.map((_, seat) => `snake-${seat}`),
): Required<BattlesnakeState<BattlesnakeSnakeResult>> {
  const size = { width, height };
  const toBattlesnakePoint = (cell: Cell): Point => flipVertically(toPoint(cell, size), size);
  const hazards = getHazardAreas(snapshot, size).flatMap((area) =>
    Array.from({ length: area.width * area.height }, (_, index) =>
      toBattlesnakePoint(toCell(area, size) + toCell(toPoint(index, area), size)),
    ),
  );
  const snakes = snapshot.snakes.map(({ body, length, health, death }, seat) => ({
    id: ids[seat],
    health,
    body: Array.from({ length }, (_, index) => toBattlesnakePoint(body[Math.min(index, body.length - 1)])),
    eliminatedCause: death?.cause ?? '',
    eliminatedBy: death && death.by !== null ? ids[death.by] : '',
  }));
  return {
    turn: snapshot.tick,
    ...size,
    food: snapshot.food.map(({ cell }) => toBattlesnakePoint(cell)),
    hazards,
    snakes,
  };
}

/**
 * The inverse of `toBattlesnake`, for a board of living snakes. A snake's seat is its index in `state.snakes`. The
 * returned ruleset adds no food or hazards, because the engine that sent the board does that.
 */
export function fromBattlesnake(
  state: BattlesnakeState,
  { ruleset: name = 'standard', hazardDamagePerTurn: hazardDamage }: BattlesnakeSettings = {},
): { ruleset: Ruleset<SnakeVariant>; snapshot: SnakeSnapshot } {
  const preset = String(name).replace('_', '-');
  if (!Object.hasOwn(battlesnakePresets, preset)) {
    throw createBoardError(
      `There is no ruleset "${name}". Use one of ${Object.keys(battlesnakePresets).join(', ')}.`,
    );
  }
  const { turn = 0, width, height, food, hazards = [], snakes } = state;
  if (!(snakes?.length >= 1 && snakes.length <= SNAKE_MASK))
    throw createBoardError(`snakes must have 1 to ${SNAKE_MASK} entries, got ${snakes?.length}.`);
  const options = { preset, width, height, hazardDamage, spawn: 'none', shrinkEvery: null };
  const ruleset = getRuleset(snake, options, Math.min(snakes.length, MAX_SEATS));
  const occupied = new Set<Cell>();
  const snapshot: SnakeSnapshot = {
    tick: turn,
    snakes: snakes.map((entry) => parseSnake(entry, state, occupied)),
    food: [...new Set(parseCells(food, state, 'food'))].map((cell) => ({
      cell,
      kind: 'normal',
      spawned: turn,
      expires: null,
    })),
    served: 0,
    eaten: 0,
    hazards: parseCells(hazards, state, 'hazards'),
    safe: null,
  };
  return { ruleset, snapshot };
}

function parseSnake({ id, health, body }: BattlesnakeSnake, size: Size, occupied: Set<Cell>): SnakeRecord {
  const cells = parseCells(body, size, `body of "${id}"`);
  if (cells.length === 0) throw createBoardError(`The snake "${id}" has no body.`);
  if (!Number.isInteger(health) || health < 0)
    throw createBoardError(
      `The health of "${id}" must be a non-negative integer, got ${JSON.stringify(health)}.`,
    );
  while (cells.at(-1) === cells.at(-2)) cells.pop();
  cells.forEach((cell, index) => {
    if (occupied.has(cell)) throw createBoardError(`Two body segments occupy ${formatPoint(body[index])}.`);
    occupied.add(cell);
  });
  return {
    body: cells,
    length: body.length,
    heading: inferHeading(cells, size),
    health,
    score: 0,
    death: null,
  };
}

/** The direction from the neck to the head. A gap of more than one cell means that the snake wrapped. */
function inferHeading([head, neck = head]: readonly Cell[], size: Size): Direction {
  const [to, from] = [toPoint(head, size), toPoint(neck, size)];
  const toUnitStep = (gap: number): number => (Math.abs(gap) > 1 ? -Math.sign(gap) : gap);
  const [dx, dy] = [toUnitStep(to.x - from.x), toUnitStep(to.y - from.y)];
  return DIRECTIONS.find((_, heading) => STEP_X[heading] === dx && STEP_Y[heading] === dy) ?? 'up';
}

function parseCells(points: readonly Point[], size: Size, fieldName: string): Cell[] {
  if (!Array.isArray(points))
    throw createBoardError(`The ${fieldName} must be an array of points, got ${JSON.stringify(points)}.`);
  return points.map((point) => {
    if (Number.isInteger(point?.x) && Number.isInteger(point.y) && isInside(point, size)) {
      return toCell(flipVertically(point, size), size);
    }
    throw createBoardError(`${JSON.stringify(point)}, in the ${fieldName}, is not on the board.`);
  });
}

function flipVertically({ x, y }: Point, { height }: Size): Point {
  return { x, y: height - 1 - y };
}

function createBoardError(message: string): GridplayError {
  return new GridplayError('bad-board', message);
}
