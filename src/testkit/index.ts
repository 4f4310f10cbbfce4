export { type CheckReport, checkGame, GameCheckFailed } from './check-game.ts';
export type { InvariantName } from './invariants.ts';
export type { CheckSettings } from './trial.ts';
