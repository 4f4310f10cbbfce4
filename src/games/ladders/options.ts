import * as z from 'zod/mini';
import { type IneffectiveOption, InvalidOptions, type Schema } from '../../core/index.ts';
import { createIntegerSchema, useReadableMessages } from '../schema.ts';
import { type Board, compileBoard, FACES } from './board.ts';
import { jumpsOf } from './jump-list.ts';
import { formatCells } from './jumps.ts';
import { Reachability } from './reachability.ts';
import type { LaddersInput, LaddersOptions, PresetName } from './types.ts';

const CLASSIC_OPTIONS: LaddersOptions = {
  cells: 100,
  // biome-ignore format: ladders, then snakes
  jumps: {
    1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100,
    16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78,
  },
  twoWay: false,
  start: 1,
  overshoot: 'stay',
  dice: 1,
  six: 'none',
  chain: false,
  enterOn: null,
  bump: false,
  playOn: false,
};

export const PRESETS: Readonly<Record<PresetName, { title: string; options: LaddersOptions }>> = {
  classic: { title: 'Classic', options: CLASSIC_OPTIONS },
  quick: {
    title: 'Quick',
    options: {
      ...CLASSIC_OPTIONS,
      cells: 36,
      jumps: { 3: 16, 8: 19, 15: 27, 24: 34, 17: 6, 23: 11, 31: 18, 35: 22 },
      overshoot: 'pass',
    },
  },
  sixes: {
    title: 'Lucky sixes',
    options: { ...CLASSIC_OPTIONS, start: 0, enterOn: [1, 6], six: 'three-cancel' },
  },
  cutthroat: {
    title: 'Cutthroat',
    options: { ...CLASSIC_OPTIONS, overshoot: 'bounce', six: 'again', bump: true },
  },
};

export const MAX_CELLS = 1_000_000;
export const MAX_DICE = 10;
/** Reachability costs O(cells × dice) or O(jumps × dice²), so the jump count is limited above this size. */
const LARGE_BOARD_CELLS = 100_000;

const fieldsSchema = z.partial(
  z.strictObject({
    preset: z.enum(Object.keys(PRESETS) as PresetName[]),
    cells: createIntegerSchema(2, MAX_CELLS),
    jumps: z.record(z.string().check(z.regex(/^(0|-?[1-9]\d{0,14})$/)), z.int(), {
      error: ({ code }) => (code === 'invalid_key' ? 'expected the number of a cell' : undefined),
    }),
    twoWay: z.union([z.boolean(), z.array(z.int())], 'expected true, false or a list of snake heads'),
    start: z.literal([0, 1]),
    overshoot: z.enum(['stay', 'bounce', 'pass']),
    dice: createIntegerSchema(1, MAX_DICE),
    six: z.enum(['none', 'again', 'three-cancel', 'three-restart']),
    chain: z.boolean(),
    enterOn: z.nullable(
      z.array(createIntegerSchema(1, FACES)).check(z.minLength(1, 'list a face, or give null')),
    ),
    bump: z.boolean(),
    playOn: z.boolean(),
  }),
);

export const OPTION_NAMES = Object.keys(fieldsSchema.shape) as (keyof LaddersInput)[];

/** A validation error that carries the option's name, so that a file parser can report its line. */
export class InvalidOption extends InvalidOptions {
  readonly option: string;

  constructor(option: string, message: string) {
    super(message);
    this.option = option;
  }
}

export const optionsSchema: Schema<LaddersInput, LaddersOptions> = {
  '~standard': {
    version: 1,
    vendor: 'gridplay',
    validate(input) {
      try {
        const board = buildBoard(input);
        requireReachableGoal(board);
        return { value: board.options };
      } catch (error) {
        if (error instanceof InvalidOptions) return { issues: [{ message: error.message }] };
        throw error;
      }
    },
  },
};

/** Validates `input`, applies defaults and compiles the board. Does not check that the last cell is reachable. */
export function buildBoard(input: unknown): Board {
  const options = parseOptions(input);
  const { cells, dice, overshoot, six, twoWay, jumps } = options;
  if (six !== 'none' && dice > 1) {
    throw new InvalidOption('six', `The rule for sixes, "${six}", needs one die, not ${dice}.`);
  }
  if (overshoot === 'bounce' && cells < FACES * dice) {
    const message = `A bounce could leave a board of ${cells} cells: these dice need at least ${FACES * dice}.`;
    throw new InvalidOption('overshoot', message);
  }
  const maxJumps = Math.floor(LARGE_BOARD_CELLS / dice ** 2);
  if (dice > 1 && cells > LARGE_BOARD_CELLS && Object.keys(jumps).length > maxJumps) {
    const message = `With ${dice} dice, a board of over ${LARGE_BOARD_CELLS} cells takes up to ${maxJumps} jumps.`;
    throw new InvalidOption('dice', message);
  }
  const invalidHeads = typeof twoWay === 'boolean' ? [] : twoWay.filter((head) => !(jumps[head] < head));
  if (invalidHeads.length > 0) {
    throw new InvalidOption(
      'twoWay',
      `twoWay lists cells with no snake's head: ${formatCells(invalidHeads)}.`,
    );
  }
  return compileBoard(options);
}

/** Validates each option separately and applies defaults. Does not validate their combination. */
export function parseOptions(input: unknown): LaddersOptions {
  return applyDefaults(checkFields(input));
}

/** `enterOn` applies on cell 0 only, so each of `enterOn` and `start` implies the other where it is left out. */
export function inferEntryRule(input: LaddersInput): LaddersInput {
  if (input.enterOn) return { start: 0, ...input };
  return input.start === 1 ? { enterOn: null, ...input } : input;
}

export function findIneffectiveOptions({ enterOn, start }: LaddersOptions): IneffectiveOption[] {
  return enterOn && start === 1 ? [{ option: 'enterOn', cause: 'start' }] : [];
}

export function requireReachableGoal(board: Board): void {
  const { cells, start, dice } = board.options;
  const reach = new Reachability(board);
  if (reach.canFinishFrom(start)) return;
  const furthest = reach.highestTrap;
  const snakes = jumpsOf(board.options).filter(
    ({ from }) => from > furthest && from <= furthest + FACES * dice,
  );
  const cause = snakes.length > 0 ? `, with snakes on ${formatCells(snakes.map(({ from }) => from))}` : '';
  throw new InvalidOptions(
    `The last cell, ${cells}, cannot be reached: no piece gets beyond cell ${furthest}${cause}.`,
  );
}

function checkFields(input: unknown): LaddersInput {
  useReadableMessages();
  const parsed = fieldsSchema.safeParse(input);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  if (issue.code === 'unrecognized_keys') {
    const [key] = issue.keys;
    const message = `There is no option "${key.slice(0, 40)}". The options are ${OPTION_NAMES.join(', ')}.`;
    throw new InvalidOption(key, message);
  }
  const path = issue.path.join('.').slice(0, 40);
  throw new InvalidOption(String(issue.path[0]), path ? `${path}: ${issue.message}` : issue.message);
}

function applyDefaults({ preset = 'classic', ...input }: LaddersInput): LaddersOptions {
  const base = PRESETS[preset].options;
  const definedEntries = Object.entries(input).filter(([, value]) => value !== undefined);
  const options: LaddersOptions = { ...base, ...inferEntryRule(Object.fromEntries(definedEntries)) };
  const { cells, twoWay, enterOn } = options;
  return {
    ...options,
    // The preset's jumps apply only to a board of the preset's size.
    jumps: input.jumps ?? (cells === base.cells ? base.jumps : {}),
    twoWay: typeof twoWay === 'boolean' ? twoWay : sortUnique(twoWay),
    enterOn: enterOn && sortUnique(enterOn),
  };
}

function sortUnique(numbers: readonly number[]): number[] {
  return [...new Set(numbers)].sort((a, b) => a - b);
}
