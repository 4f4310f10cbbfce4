import * as z from 'zod/mini';
import { createIntegerSchema } from '../../schema.ts';
import type { Jumps } from '../flags.ts';

/** A variant as plain data: how it differs from standard Jungle. */
export interface VariantData {
  readonly title?: string;
  /** The terrain, top rank first: `.` land, `~` water, `T` and `D` White's traps and den, `t` and `d` Black's. */
  readonly board?: string | readonly string[];
  /** The starting position, as a FEN. */
  readonly start?: string;
  /** New terrains, by name. */
  readonly terrains?: Readonly<Record<string, TerrainData>>;
  /** New animals and changes to the usual ones, by name. `null` removes one. */
  readonly animals?: Readonly<Record<string, AnimalData | null>>;
  readonly rules?: readonly RuleData[];
  /** The codes of standard rules that do not apply. */
  readonly without?: readonly string[];
}

export interface TerrainData {
  /** The terrain's character in `VariantData.board`. */
  readonly symbol: string;
  /** The symbol is then a letter: upper case for White's squares, lower case for Black's. */
  readonly owned?: boolean;
  readonly emoji?: string;
  readonly description?: string;
}

export const PATTERN_NAMES = ['orthogonal', 'diagonal', 'king', 'knight'] as const;
export type PatternName = (typeof PATTERN_NAMES)[number];

/** Squares to the right and squares forward, as the piece's owner sees the board. */
export type Offset = readonly [right: number, forward: number];

/** A new animal needs `letter` and `rank`. */
export interface AnimalData {
  readonly letter?: string;
  readonly rank?: number;
  readonly emoji?: string;
  readonly moves?: PatternName | readonly Offset[];
  /** How many times it may repeat its step in a straight line, over empty squares. */
  readonly range?: number;
  readonly swims?: boolean;
  readonly jumps?: Partial<Jumps>;
  readonly description?: string;
}

type Names = string | readonly string[];

/** Forbids or allows the moves that match all its conditions. An omitted condition matches everything. */
export interface RuleData {
  readonly forbid?: 'entry' | 'capture';
  readonly allow?: 'entry' | 'capture';
  readonly animal?: Names;
  readonly victim?: Names;
  /** Terrains. */
  readonly from?: Names;
  readonly to?: Names;
  readonly code?: string;
  readonly message?: string;
}

/** One letter names a file, and one an animal. */
export const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
export const MAX_SIDE_LENGTH = LETTERS.length;

const MAX_TERRAINS = 8;
const MAX_RULES = 32;
const MAX_OFFSETS = 32;

const createTextSchema = (maxLength: number): z.ZodMiniString<string> =>
  z.string().check(z.minLength(1), z.maxLength(maxLength));
const nameSchema = createTextSchema(24);
const namesSchema = z.optional(z.union([nameSchema, z.array(nameSchema).check(z.maxLength(LETTERS.length))]));
const emoji = z.optional(createTextSchema(16));
const sentenceSchema = z.optional(createTextSchema(200));
const distanceSchema = createIntegerSchema(1 - MAX_SIDE_LENGTH, MAX_SIDE_LENGTH - 1);
const subjectSchema = z.optional(z.enum(['entry', 'capture']));

function createRecordSchema<T extends z.ZodMiniType>(
  value: T,
  maxCount: number,
): z.ZodMiniRecord<typeof nameSchema, T> {
  const hasValidNames = (entries: object): boolean =>
    Object.keys(entries).every((key) => /^\p{L}[\p{L}\p{M}\p{N} '-]{0,23}$/u.test(key));
  return z.record(z.string(), value).check(
    z.refine((entries) => Object.keys(entries).length <= maxCount, {
      error: `at most ${maxCount} are allowed`,
    }),
    z.refine(hasValidNames, { error: 'a name is up to 24 letters, digits, spaces and hyphens' }),
  );
}

export const jumpsSchema = z.strictObject({
  horizontal: z.optional(z.boolean()),
  vertical: z.optional(z.boolean()),
});

const terrainSchema = z.strictObject({
  symbol: z.string().check(z.regex(/^[!-~]$/, 'must be one ASCII character')),
  owned: z.optional(z.boolean()),
  emoji,
  description: sentenceSchema,
});

const animal = z.strictObject({
  letter: z.optional(z.string().check(z.regex(/^[a-z]$/i, 'must be one letter from A to Z'))),
  rank: z.optional(createIntegerSchema(0, 99)),
  emoji,
  moves: z.optional(
    z.union(
      [
        z.enum(PATTERN_NAMES),
        z.array(z.tuple([distanceSchema, distanceSchema])).check(z.maxLength(MAX_OFFSETS)),
      ],
      {
        error: `must be ${PATTERN_NAMES.join(', ')}, or a list of up to ${MAX_OFFSETS} [right, forward] pairs`,
      },
    ),
  ),
  range: z.optional(createIntegerSchema(1, MAX_SIDE_LENGTH - 1)),
  swims: z.optional(z.boolean()),
  jumps: z.optional(jumpsSchema),
  description: sentenceSchema,
});

const ruleSchema = z
  .strictObject({
    forbid: subjectSchema,
    allow: subjectSchema,
    animal: namesSchema,
    victim: namesSchema,
    from: namesSchema,
    to: namesSchema,
    code: z.optional(createTextSchema(40)),
    message: sentenceSchema,
  })
  .check(
    z.refine(({ forbid, allow }) => !forbid !== !allow, { error: 'a rule needs either "forbid" or "allow"' }),
    z.refine(({ forbid, allow, victim }) => victim === undefined || (forbid ?? allow) !== 'entry', {
      error: 'only a capture has a "victim"',
    }),
  );

export const variantSchema = z.strictObject({
  title: z.optional(createTextSchema(60)),
  board: z.optional(
    z.union(
      [
        createTextSchema(4000),
        z.array(z.string().check(z.maxLength(100))).check(z.maxLength(2 * MAX_SIDE_LENGTH)),
      ],
      {
        error: 'must be a picture of the terrain: text, or a list of rows',
      },
    ),
  ),
  start: z.optional(createTextSchema(1000)),
  terrains: z.optional(createRecordSchema(terrainSchema, MAX_TERRAINS)),
  animals: z.optional(createRecordSchema(z.nullable(animal), LETTERS.length + 8)),
  rules: z.optional(z.array(ruleSchema).check(z.maxLength(MAX_RULES))),
  without: z.optional(z.array(createTextSchema(40)).check(z.maxLength(MAX_RULES))),
});
