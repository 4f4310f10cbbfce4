import { PRESETS, type PresetName } from './flags.ts';
import { createJungleGame } from './game.ts';
import type { JungleGame } from './rules.ts';

export { type AnalysisSettings, analyze, hint, perft } from './analysis.ts';
export { defineVariant, type VariantDefinition } from './define-variant.ts';
export type { Assessment, Hint, ReviewedMove, Verdict } from './engine/review.ts';
export type { Flags, Jumps, PresetName } from './flags.ts';
export type { JungleSnapshot } from './notation.ts';
export { type JungleAction, parseAction, splitAction } from './notation.ts';
export type { JungleInput, JungleOptions } from './options.ts';
export { LEVEL_NAMES, type LevelName } from './options.ts';
export type { CaptureEvent, EndEvent, JungleEvent, JungleGame, MoveEvent } from './rules.ts';
export type { EndReason } from './state.ts';
export type { Animal, Piece } from './variant/animals.ts';
export type { Board, Side, Square, Terrain } from './variant/board.ts';
export type { AnimalData, RuleData, TerrainData, VariantData } from './variant/data.ts';
export {
  type Capture,
  captureException,
  captureRule,
  type Departure,
  type Entry,
  entryException,
  entryRule,
  movementRule,
  positionRule,
  type Route,
  type Rule,
  type Situation,
} from './variant/rule.ts';
export type { AnimalView, JungleView, PieceView } from './view.ts';

export const jungle: JungleGame = createJungleGame(
  { id: 'jungle', title: 'Jungle', module: import.meta.url },
  Object.fromEntries(
    Object.entries(PRESETS).flatMap(([preset, { title }]) =>
      title ? [[preset, { title, options: { preset: preset as PresetName }, rated: true }]] : [],
    ),
  ),
);
