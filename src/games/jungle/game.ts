import QuickLRU from 'quick-lru';
import { defineGame, type Preset } from '../../core/index.ts';
import { compileTables, type Tables } from './kernel/tables.ts';
import { actionSchema } from './notation.ts';
import {
  createOptionsSchema,
  findIneffectiveOptions,
  type JungleInput,
  type JungleOptions,
  LEVEL_NAMES,
  resolveOptions,
} from './options.ts';
import { createRules, describeEvent, type JungleGame } from './rules.ts';
import type { VariantData } from './variant/data.ts';
import type { Rule } from './variant/rule.ts';
import { buildVariant } from './variant/variant.ts';

export interface GameIdentity {
  readonly id: string;
  readonly title?: string;
  readonly version?: number;
  /** `import.meta.url` of the module that exports the game, so that a bot's thread can load it. */
  readonly module?: string;
}

/** The variant that `defineVariant` builds into a game. `jungle` reads it from the options instead. */
interface FixedVariant {
  readonly baseOptions: JungleInput;
  readonly data: VariantData;
  readonly codeRules: readonly Rule[];
}

const TABLE_CACHE_SIZE = 16;
/** Limits compile time for untrusted options. The standard animals on the largest board cost an eighth of this. */
const MAX_OPTION_COMPILE_COST = 400_000;

export function createJungleGame(
  identity: GameIdentity,
  presets: Record<string, Preset<JungleInput>>,
  fixed?: FixedVariant,
): JungleGame {
  const tableCache = new QuickLRU<string, Tables>({ maxSize: TABLE_CACHE_SIZE });

  function getTables({ preset, fen, repetition, moveLimit, variant, ...flags }: JungleOptions): Tables {
    const key = JSON.stringify([flags, variant]);
    const tables =
      tableCache.get(key) ??
      (fixed
        ? compileTables(buildVariant(flags, fixed.data, fixed.codeRules), Infinity)
        : compileTables(buildVariant(flags, variant ?? {}, []), MAX_OPTION_COMPILE_COST));
    tableCache.set(key, tables);
    return tables;
  }

  return defineGame({
    ...identity,
    seats: 2,
    open: true,
    options: createOptionsSchema(fixed?.baseOptions ?? {}, !fixed),
    findIneffectiveOptions: (options) =>
      findIneffectiveOptions(
        options,
        resolveOptions(fixed?.baseOptions ?? {}, { preset: options.preset }),
        fixed?.data ?? options.variant ?? {},
      ),
    action: actionSchema,
    // `check` rejects every illegal move with a reason, and is cheaper than listing the legal moves.
    enforceActionList: false,
    presets,
    rules: (options) => createRules(getTables(options), options),
    describe: describeEvent,
    detectors: async () => [(await import('./detectors/engine-agreement.ts')).engineAgreement],
    textBoard: async () => (await import('./text-board.ts')).textBoard,
    bots: {
      names: LEVEL_NAMES,
      default: 'medium',
      load: async () => (await import('./engine/bots.ts')).bots,
    },
  });
}
