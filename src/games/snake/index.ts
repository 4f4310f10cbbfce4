export {
  type BattlesnakeSettings,
  type BattlesnakeSnake,
  type BattlesnakeSnakeResult,
  type BattlesnakeState,
  fromBattlesnake,
  stepBattlesnake,
  toBattlesnake,
} from './battlesnake.ts';
export { describeCause, type SnakeEvent } from './events.ts';
export { type FoodKind, foodKind } from './food-kinds.ts';
export { defineSnake, type SnakeDefinition, snake } from './game.ts';
export type { Boundary } from './geometry.ts';
export { type Area, DIRECTIONS, type Direction, type Point, type Size } from './geometry.ts';
export { SnakeGame } from './leetcode.ts';
export { type Portal, parseMaze, type Start } from './maze.ts';
export type { QueuedFood, SnakeInput, SnakeOptions } from './options.ts';
export type { Pantry } from './pantry.ts';
export type { SnakePreset } from './presets.ts';
export type { SnakeVariant } from './rules.ts';
export type { SpawnRule } from './spawn-rules.ts';
export type { Cause, Death, SnakeSnapshot } from './state.ts';
export type { FoodInView, SnakeInView, SnakeView } from './view.ts';
