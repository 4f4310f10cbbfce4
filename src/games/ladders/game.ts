import { defineGame } from '../../core/index.ts';
import { describeEvent } from './describe.ts';
import { findIneffectiveOptions, optionsSchema, PRESETS } from './options.ts';
import { ACTIONS, type LaddersGame, laddersRules } from './rules.ts';
import type { PresetName } from './types.ts';

export const SEATS = { min: 1, max: 8, default: 2 } as const;

export const ladders: LaddersGame = defineGame({
  id: 'ladders',
  title: 'Snakes & Ladders',
  module: import.meta.url,
  open: true,
  seats: SEATS,
  options: optionsSchema,
  findIneffectiveOptions,
  action: ACTIONS,
  presets: Object.fromEntries(
    Object.entries(PRESETS).map(([name, { title }]) => [
      name,
      { title, options: { preset: name as PresetName } },
    ]),
  ),
  rules: laddersRules,
  describe: describeEvent,
  textBoard: async () => (await import('./text-board.ts')).textBoard,
});
