import * as z from 'zod/mini';
import { type IneffectiveOption, isJsonEqual, type Schema } from '../../core/index.ts';
import { selectIneffectiveOptions } from '../ineffective-options.ts';
import { createIntegerSchema, useReadableMessages } from '../schema.ts';
import { DEFAULT_FLAGS, type Flags, type Jumps, PRESETS, type PresetName } from './flags.ts';
import { buildAnimals } from './variant/animals.ts';
import { buildBoard } from './variant/board.ts';
import { jumpsSchema, type VariantData, variantSchema } from './variant/data.ts';

/** The two rules that depend on the move history. Perft ignores both. */
export interface DrawRules {
  /** The effect of a position's third appearance. */
  readonly repetition: 'draw' | 'forbidden' | 'allowed';
  /** This many plies without a capture are a draw. */
  readonly moveLimit: number;
}

/** Options with every flag filled in. */
export interface JungleOptions extends Flags, DrawRules {
  readonly preset: PresetName;
  readonly fen?: string;
  readonly variant?: VariantData;
}

/** Input options: a preset and overrides of its flags. */
export type JungleInput = {
  readonly [Key in keyof JungleOptions]?: JungleOptions[Key] extends Jumps
    ? Partial<Jumps>
    : JungleOptions[Key];
};

const DEFAULT_DRAW_RULES: DrawRules = { repetition: 'draw', moveLimit: 200 };
const MAX_MOVE_LIMIT = 2000;
const MAX_FEN_LENGTH = 1000;

const flagSchema = z.optional(z.boolean());
const optionalJumpsSchema = z.optional(jumpsSchema);
const sortLetters = (letters: string): string => [...letters].sort().join('');

/** The options that choose rules, as opposed to a board or a position. */
export const ruleOptions = {
  preset: z.optional(z.enum(Object.keys(PRESETS) as PresetName[])),
  order: z.optional(
    z.string().check(
      z.refine((order) => order.length === 8 && sortLetters(order) === sortLetters(DEFAULT_FLAGS.order), {
        error: `must hold each of the letters ${DEFAULT_FLAGS.order} once, weakest animal first`,
      }),
    ),
  ),
  elephantTakesRat: flagSchema,
  elephantTakesTrappedRat: flagSchema,
  waterRatTakesLandRat: flagSchema,
  landRatTakesWaterRat: flagSchema,
  waterRatTakesElephant: flagSchema,
  lionJump: optionalJumpsSchema,
  tigerJump: optionalJumpsSchema,
  leopardJump: optionalJumpsSchema,
  ownSwimmerBlocksJump: flagSchema,
  dogSwims: flagSchema,
  ownTrapWeakens: flagSchema,
  trappedCanCapture: flagSchema,
  equalRanksBothDie: flagSchema,
  repetition: z.optional(z.enum(['draw', 'forbidden', 'allowed'])),
  moveLimit: z.optional(createIntegerSchema(1, MAX_MOVE_LIMIT)),
};

/** Precedence, lowest first: the preset, `baseOptions`, the input. */
export function createOptionsSchema(
  baseOptions: JungleInput,
  acceptsVariant: boolean,
): Schema<JungleInput, JungleOptions> {
  useReadableMessages();
  const inputSchema = z.strictObject({
    ...ruleOptions,
    fen: z.optional(z.string().check(z.maxLength(MAX_FEN_LENGTH))),
    variant: z.optional(
      acceptsVariant ? variantSchema : z.never({ error: 'this game is a variant already' }),
    ),
  });
  return z.pipe(
    inputSchema,
    z.transform((input) => resolveOptions(baseOptions, input)),
  ) as Schema<JungleInput, JungleOptions>;
}

export function resolveOptions(baseOptions: JungleInput, input: JungleInput): JungleOptions {
  const preset = input.preset ?? baseOptions.preset ?? 'chinese';
  const options: Record<string, unknown> = {
    preset,
    ...DEFAULT_FLAGS,
    ...PRESETS[preset].flags,
    ...DEFAULT_DRAW_RULES,
  };
  // The JSON round trip removes the keys whose value is undefined.
  for (const layer of JSON.parse(JSON.stringify([baseOptions, input]))) {
    for (const [key, value] of Object.entries(layer)) {
      options[key] = typeof value === 'object' ? { ...(options[key] as object), ...value } : value;
    }
  }
  return options as unknown as JungleOptions;
}

/** The bot levels, weakest first. */
export const LEVEL_NAMES = ['beginner', 'easy', 'medium', 'hard', 'expert'] as const;

export type LevelName = (typeof LEVEL_NAMES)[number];

/** A position cannot appear for the third time in fewer plies. */
const MIN_PLIES_TO_REPETITION = 8;

export function findIneffectiveOptions(
  options: JungleOptions,
  presetOptions: JungleOptions,
  variant: VariantData,
): IneffectiveOption[] {
  const animals = buildAnimals(options, variant);
  const names = [
    ...animals.map(({ name }) => name),
    ...buildBoard(variant).squares.map(({ terrain }) => terrain),
  ];
  /** `required` holds names of animals and terrains. */
  const isMissing = (...required: string[]): 'variant' | false =>
    required.some((name) => !names.includes(name)) && 'variant';
  const isDropped = (code: string): 'variant' | false => !!variant.without?.includes(code) && 'variant';
  const isOverridden = (flag: keyof Flags): 'variant' | false =>
    isJsonEqual(animals, buildAnimals({ ...options, [flag]: presetOptions[flag] }, variant)) && 'variant';
  const bankCause = isDropped('across-the-bank') || isMissing('water', 'rat');
  const elephantCause = isDropped('elephant-fears-rat') || isMissing('elephant', 'rat');
  return selectIneffectiveOptions(options, presetOptions, {
    order: isOverridden('order'),
    dogSwims: isOverridden('dogSwims') || isDropped('cannot-swim') || isMissing('water'),
    lionJump: isOverridden('lionJump') || isMissing('water'),
    tigerJump: isOverridden('tigerJump') || isMissing('water'),
    leopardJump: isOverridden('leopardJump') || isMissing('water'),
    ownSwimmerBlocksJump:
      isMissing('water') || (!animals.some(({ jumps }) => jumps.horizontal || jumps.vertical) && 'lionJump'),
    elephantTakesRat: elephantCause,
    elephantTakesTrappedRat:
      elephantCause || isMissing('trap') || (options.elephantTakesRat && 'elephantTakesRat'),
    waterRatTakesLandRat: bankCause,
    landRatTakesWaterRat: bankCause,
    waterRatTakesElephant: bankCause || isMissing('elephant'),
    ownTrapWeakens: isMissing('trap'),
    trappedCanCapture: isDropped('trapped') || isMissing('trap'),
    repetition: options.moveLimit < MIN_PLIES_TO_REPETITION && 'moveLimit',
  });
}
