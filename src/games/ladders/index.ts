export { type Analysis, type AnalysisSettings, analyze } from './analysis/analyze.ts';
export type { SimulationError } from './analysis/simulate.ts';
export type { HistogramBar } from './analysis/turn-distribution.ts';
export { fixedDice } from './board.ts';
export { BoardBuilder, type HouseRules } from './builder.ts';
export { interviewLine } from './describe.ts';
export { type BoardFile, InvalidBoardFile } from './files/draft.ts';
export { makeBoard } from './files/make-board.ts';
export { type BoardFormat, parseBoard } from './files/parse-board.ts';
export { ladders } from './game.ts';
export { type Jump, jumpsOf } from './jump-list.ts';
export { MAX_CELLS, MAX_DICE } from './options.ts';
export type { LaddersGame } from './rules.ts';
export { type LaddersAction, laddersRules } from './rules.ts';
export type {
  Block,
  LaddersEvent,
  LaddersInput,
  LaddersOptions,
  LaddersState,
  LaddersView,
  Leg,
  ThrowEvent,
} from './types.ts';
