import { defineGame, getRuleset, type Preset, type SeatRange } from '../../core/index.ts';
import { describeEvent } from './events.ts';
import { foodKinds } from './food-kinds.ts';
import { boundaries, DIRECTIONS } from './geometry.ts';
import { countOpenCells, getLayout, type SnakeInput, type SnakeOptions } from './options.ts';
import type { Strategies } from './options-schema.ts';
import { applyDefaults, createOptionsSchema, findIneffectiveOptions, MAX_SEATS } from './options-schema.ts';
import { presets as builtInPresets, type SnakePreset } from './presets.ts';
import type { SnakeVariant } from './rules.ts';
import { createSnakeRules } from './rules.ts';
import { spawnRules } from './spawn-rules.ts';

/** Each entry is added to the built-in ones, or replaces the built-in one of the same name. */
export interface SnakeDefinition extends Partial<Strategies> {
  readonly id: string;
  readonly title?: string;
  readonly version?: number;
  /** `import.meta.url` of the module that exports the game, so that worker threads can import it to run bots. */
  readonly module?: string;
  /** The preset named `classic` is the default. */
  readonly presets?: Readonly<Record<string, SnakePreset>>;
}

/** Creates a Snake game with additional food kinds, spawn rules, boundaries or presets. Other games are unaffected. */
export function defineSnake(definition: SnakeDefinition): SnakeVariant {
  const { id, title, version, module } = definition;
  const strategies: Strategies = {
    foodKinds: { ...foodKinds, ...definition.foodKinds },
    spawnRules: { ...spawnRules, ...definition.spawnRules },
    boundaries: { ...boundaries, ...definition.boundaries },
  };
  const presets: Record<string, SnakePreset> = { ...builtInPresets, ...definition.presets };
  const game: SnakeVariant = defineGame({
    id,
    title,
    version,
    module,
    open: true,
    action: DIRECTIONS,
    options: createOptionsSchema(strategies, presets),
    findIneffectiveOptions: (options) =>
      findIneffectiveOptions(options, applyDefaults({ preset: options.preset }, presets), strategies),
    seats: (options) => getSeatRange(options, presets[options.preset]),
    presets: Object.fromEntries(
      Object.entries(presets).map(([name, preset]) => [name, toGamePreset(name, preset)]),
    ),
    rules: (options, seats) => createSnakeRules(options, seats, strategies),
    describe: describeEvent,
    detectors: async () => (await import('./detectors.ts')).detectors,
    tally: ({ snakes }) => ({ causesOfDeath: snakes.flatMap(({ death }) => death?.cause ?? []) }),
    textBoard: async () => (await import('./text-board.ts')).snakeTextBoard,
    bots: {
      names: ['greedy', 'flood', 'perfect', 'search'],
      default: 'search',
      load: async () => (await import('./bots/index.ts')).snakeBots,
    },
  });
  // Validate the custom presets now, so that an invalid one fails at definition instead of on first use.
  for (const [preset, { options }] of Object.entries(definition.presets ?? {}))
    getRuleset(game, { ...options, preset });
  return game;
}

function getSeatRange(options: SnakeOptions, { minSeats = 1, seats = minSeats }: SnakePreset): SeatRange {
  const max = Math.min(MAX_SEATS, countOpenCells(getLayout(options)));
  return { min: minSeats, max, default: Math.min(seats, max) };
}

function toGamePreset(
  name: string,
  { title, minSeats = 1, seats = minSeats }: SnakePreset,
): Preset<SnakeInput> {
  return { title, options: { preset: name }, ...(seats > 1 ? { rated: true } : { highScore: true }) };
}

export const snake = defineSnake({ id: 'snake', title: 'Snake', module: import.meta.url });
