export { type Emitted, filterVisibleEvents } from './effects.ts';
export {
  GridplayError,
  getErrorMessage,
  IllegalAction,
  InvalidOptions,
  InvalidRecord,
  type Refusal,
} from './errors.ts';
export type {
  Bot,
  BotFactory,
  BotRoster,
  BotSeating,
  BotTurn,
  Budget,
  Span,
  TextBoard,
  TextColor,
  TextScene,
} from './game.ts';
export {
  type ActionOf,
  type AnyGame,
  type Checkpoint,
  type Detector,
  defineGame,
  type EventOf,
  type Game,
  type GameDefinition,
  type IneffectiveOption,
  type InputOf,
  type MatchRecord,
  type OptionsOf,
  type Preset,
  provenShare,
  type Ruleset,
  type RulesOf,
  type SeatPlay,
  type SeatRange,
  type SimulationSettings,
  type SnapshotOf,
  type StateOf,
  type Suspicion,
  type ViewOf,
} from './game.ts';
export { InputQueue, type QueuedInput } from './input-queue.ts';
export { isJsonEqual, type Json } from './json.ts';
export type { PlaySettings, StartSettings } from './match.ts';
export { Match, Runner } from './match.ts';
export { consoleLogger, type ObservedStep, type Observer, toPrintable } from './observer.ts';
export { allSeats, type Outcome, ranksBy } from './outcome.ts';
export { createDraw, cryptographic, type Random, scripted, seeded } from './random.ts';
export { parseRecord } from './record.ts';
export {
  type Draw,
  deal,
  inPhases,
  nextSeat,
  type Phase,
  pick,
  seatsWhere,
  shuffled,
  type TurnOrder,
} from './rule-helpers.ts';
export { defineRules, type Effects, type Inputs, type Result, type Rules, type Seat } from './rules.ts';
export { getRuleset, requireEffectiveOptions } from './ruleset.ts';
export type { Schema } from './schema.ts';
export { Simulation } from './simulation.ts';
export {
  type ForfeitStep,
  getForfeitingSeats,
  type PlayStep,
  type Step,
  type StopStep,
  type TickStep,
} from './step.ts';
