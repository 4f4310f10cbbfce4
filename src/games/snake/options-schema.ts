import * as z from 'zod/mini';
import { type IneffectiveOption, InvalidOptions, type Schema } from '../../core/index.ts';
import { selectIneffectiveOptions } from '../ineffective-options.ts';
import { createIntegerSchema, useReadableMessages } from '../schema.ts';
import type { FoodKind } from './food-kinds.ts';
import type { Boundary } from './geometry.ts';
import { DIRECTIONS, formatPoint, isInside, type Point, toCell } from './geometry.ts';
import { MAX_MAZE_SIDE, parseMaze } from './maze.ts';
import { countOpenCells, getLayout, type SnakeInput, type SnakeOptions } from './options.ts';
import { CLASSIC, type SnakePreset } from './presets.ts';
import { type SpawnRule, spawnRules } from './spawn-rules.ts';

export const MAX_SEATS = 8;
/** Keeps every cell index below 2^30, which JavaScript engines store as a small integer. */
const MAX_SIDE = 32_768;
const MAX_QUEUE_LENGTH = 100_000;
const MAX_PORTALS = 100;
const MAX_TICKS = 1_000_000_000;

/** The implementations that options select by name. */
export interface Strategies {
  readonly foodKinds: Readonly<Record<string, FoodKind>>;
  readonly spawnRules: Readonly<Record<string, SpawnRule>>;
  readonly boundaries: Readonly<Record<string, Boundary>>;
}

type Presets = Readonly<Record<string, SnakePreset>>;

export function createOptionsSchema(
  strategies: Strategies,
  presets: Presets,
): Schema<SnakeInput, SnakeOptions> {
  useReadableMessages();
  const resolveOptions = z.transform((input: SnakeInput, context) => {
    try {
      return validateOptions(applyDefaults(input, presets), presets);
    } catch (error) {
      if (!(error instanceof InvalidOptions)) throw error;
      context.issues.push({ code: 'custom', message: error.message, input });
      return z.NEVER;
    }
  });
  return z.pipe(createInputSchema(strategies, presets), resolveOptions);
}

function createInputSchema(strategies: Strategies, presets: Presets): z.ZodMiniType<SnakeInput, SnakeInput> {
  const createKeySchema = (record: object): z.ZodMiniType<string, string> => z.enum(Object.keys(record));
  const point = { x: z.int(), y: z.int() };
  const kind = createKeySchema(strategies.foodKinds);
  const tickMs = createIntegerSchema(20, 10_000);
  // Battlesnake spells `wrapped_constrictor` with an underscore.
  const normalizePresetName = z.transform((name: string) =>
    Object.hasOwn(presets, name) ? name : name.replace('_', '-'),
  );
  return z.partial(
    z.strictObject({
      preset: z.pipe(z.pipe(z.string(), normalizePresetName), createKeySchema(presets)),
      width: createIntegerSchema(1, MAX_SIDE),
      height: createIntegerSchema(1, MAX_SIDE),
      boundary: createKeySchema(strategies.boundaries),
      maze: z.nullable(
        z.union([z.string(), createArraySchema(z.string(), 4 * MAX_MAZE_SIDE)], 'Expected a picture as text'),
      ),
      portals: createArraySchema(z.tuple([z.strictObject(point), z.strictObject(point)]), MAX_PORTALS),
      starts: createArraySchema(z.strictObject({ ...point, heading: z.enum(DIRECTIONS) }), MAX_SEATS),
      placement: z.enum(['symmetric', 'battlesnake']),
      startLength: createIntegerSchema(1, 1000),
      spawn: createKeySchema(strategies.spawnRules),
      foodCount: createIntegerSchema(0, 200),
      foodChance: createIntegerSchema(0, 100),
      weights: z.partialRecord(kind, createIntegerSchema(0, 1_000_000)) as z.ZodMiniType<Weights, Weights>,
      queue: createArraySchema(z.strictObject({ ...point, kind: z.optional(kind) }), MAX_QUEUE_LENGTH),
      afterQueue: z.enum(['survival', 'random']),
      lifetime: z.nullable(createIntegerSchema(5, 1_000_000)),
      growth: z.enum(['at-once', 'next-tick', 'always']),
      reversal: z.enum(['ignored', 'allowed']),
      headOn: z.enum(['both-die', 'longer-wins']),
      hunger: z.boolean(),
      hazardDamage: createIntegerSchema(0, 1000),
      shrinkEvery: z.nullable(createIntegerSchema(1, MAX_TICKS)),
      fillWins: z.boolean(),
      playOn: z.boolean(),
      maxTicks: z.nullable(createIntegerSchema(1, MAX_TICKS)),
      tickMs,
      speedUp: z.number().check(z.gte(0), z.lte(1000)),
      minTickMs: tickMs,
    }),
  );
}

type Weights = SnakeOptions['weights'];

/** Checks the length first, so that the items of an oversized array are never validated. */
function createArraySchema<T>(
  item: z.ZodMiniType<T, T>,
  maxLength: number,
): z.ZodMiniType<readonly T[], readonly T[]> {
  const isWithinLimit = (value: unknown): boolean => !Array.isArray(value) || value.length <= maxLength;
  return z.pipe(
    z.custom<T[]>(isWithinLimit, `Too long: expected at most ${maxLength} entries`),
    z.array(item),
  );
}

export function applyDefaults(input: SnakeInput, presets: Presets): SnakeOptions {
  const definedInput: SnakeInput = Object.fromEntries(
    Object.entries(input).filter(([, value]) => value !== undefined),
  );
  const preset = presets[definedInput.preset ?? CLASSIC.preset].options;
  const options = { ...CLASSIC, ...inferSpawnRule(preset), ...inferSpawnRule(definedInput) };
  if (options.maze === null) return { ...options, maze: null };
  const rows = parseMaze(options.maze);
  const [width, height] = [rows[0].length, rows.length];
  if ((definedInput.width ?? width) !== width || (definedInput.height ?? height) !== height) {
    throw new InvalidOptions(`The maze is ${width} by ${height}. Leave out width and height, or the maze.`);
  }
  return { ...options, width, height, maze: rows };
}

/** If `input` sets `queue` or `weights` but not `spawn`, selects the spawn rule that reads that option. */
function inferSpawnRule(input: SnakeInput): SnakeInput {
  if (input.queue) return { spawn: 'queue', ...input };
  return input.weights ? { spawn: 'weighted', ...input } : input;
}

function validateOptions(options: SnakeOptions, presets: Presets): SnakeOptions {
  const layout = getLayout(options);
  const closed = new Set(layout.walls.map((wall) => toCell(wall, layout)));
  const requireOpenCell = (label: string, point: Point, occupied: ReadonlySet<number>): number => {
    const cell = toCell(point, layout);
    if (isInside(point, layout) && !occupied.has(cell)) return cell;
    const problem = isInside(point, layout)
      ? 'on a taken cell'
      : `off the ${layout.width} by ${layout.height} board`;
    throw new InvalidOptions(`The ${label} at ${formatPoint(point)} is ${problem}.`);
  };
  for (const end of layout.portals.flat()) closed.add(requireOpenCell('portal', end, closed));
  for (const entry of options.queue) requireOpenCell('queued food', entry, closed);
  for (const start of layout.starts) closed.add(requireOpenCell('start', start, closed));
  const { minSeats = 1 } = presets[options.preset];
  if (countOpenCells(layout) < minSeats) {
    throw new InvalidOptions(
      `The board has no room for ${minSeats === 1 ? 'a snake' : `${minSeats} snakes`}.`,
    );
  }
  if (!Object.values(options.weights).some((weight) => weight > 0)) {
    throw new InvalidOptions('At least one of the weights must be above 0.');
  }
  return options;
}

const { none, uniform, weighted, extras, queue, battlesnake } = spawnRules;

export function findIneffectiveOptions(
  options: SnakeOptions,
  presetOptions: SnakeOptions,
  strategies: Strategies,
): IneffectiveOption[] {
  const { speedUp, tickMs, minTickMs, hunger, growth, shrinkEvery } = options;
  // Each list names the built-in rules that ignore an option. A custom spawn rule may read any option.
  const isIgnoredBy = (...rules: SpawnRule[]): 'spawn' | false =>
    rules.includes(strategies.spawnRules[options.spawn]) && 'spawn';
  const queueCause = isIgnoredBy(none, uniform, weighted, extras, battlesnake);
  const normalFoodExpires = strategies.foodKinds.normal.lifetime !== null;
  return selectIneffectiveOptions(options, presetOptions, {
    foodCount: options.foodCount > 0 && isIgnoredBy(none),
    foodChance: options.foodChance > 0 && isIgnoredBy(none, uniform, weighted, extras, queue),
    weights: isIgnoredBy(none, uniform, queue, battlesnake),
    queue: options.queue.length > 0 && queueCause,
    afterQueue: queueCause,
    lifetime:
      options.lifetime !== null &&
      (normalFoodExpires ? isIgnoredBy(none) : isIgnoredBy(none, uniform, battlesnake)),
    hunger: hunger && growth === 'always' && 'growth',
    hazardDamage: shrinkEvery === null && getLayout(options).hazards.length === 0 && 'shrinkEvery',
    speedUp: speedUp > 0 && (tickMs <= minTickMs ? 'minTickMs' : isIgnoredBy(none)),
    minTickMs: speedUp === 0 && 'speedUp',
  });
}
